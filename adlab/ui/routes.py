"""The HTTP routes of the live room. They answer without running a Streamlit page."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from adlab.core.errors import AdlabError
from adlab.ui.cookie import token_in

NAME = "adlab-room"
MOST_BYTES = 16_000  # enough for the longest written answer
# An answer takes under a millisecond. Many threads would spend longer than that on waiting for each other.
_worker = ThreadPoolExecutor(1)
# A threshold can take longer, or wait for a fit. The next step and the votes must not wait behind it.
_threshold_worker = ThreadPoolExecutor(1)


def _answer(token: str | None, sent: dict[str, Any] | None) -> dict[str, object]:
    from adlab.ui.seat import Seat, state_of

    if sent is None:
        return state_of(token)
    return Seat(token).vote(sent) if "choice" in sent else Seat(token).threshold(sent)


async def _sent(request: Request) -> dict[str, Any]:
    # A page of another site may send JSON only after a CORS preflight request, and this route allows none.
    if request.headers.get("content-type") != "application/json":
        raise AdlabError("The request is not JSON.")
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > MOST_BYTES:
            raise AdlabError("The request is too large.")
    try:
        return dict(json.loads(body))
    except (ValueError, TypeError, RecursionError) as error:
        raise AdlabError("The request is not a JSON object.") from error


async def seat(request: Request) -> JSONResponse:
    """GET gives the student's view of the room. POST takes a vote or a threshold."""
    try:
        sent = await _sent(request) if request.method == "POST" else None
        worker = _worker if sent is None or "choice" in sent else _threshold_worker
        answer, status = await asyncio.wrap_future(worker.submit(_answer, token_in(request.cookies), sent)), 200
    except AdlabError as error:
        answer, status = {"problem": str(error)}, 400
    return JSONResponse(answer, status, {"cache-control": "no-store"})


ROUTES = [Route(f"/{{base:path}}{NAME}", seat, methods=["GET", "POST"])]
