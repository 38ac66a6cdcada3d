"""Gives a download to its owner only.

Streamlit serves whatever a download button made to anyone who knows the address. So Streamlit gets only a random
ticket, and the content waits here. When the ticket is on its way out, the middleware swaps it for the content.
"""

import re
import secrets
import threading
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from adlab.ui.cookie import token_in

SECONDS_KEPT = 60
_TICKET = b"adlab-download-"
_MEDIA_PATH = re.compile(r"/media/[^/]+$")
_REFUSAL = "This download is not yours, or it has expired. Press its button in adlab."


@dataclass(frozen=True)
class _Download:
    owner: str | None
    content: bytes


_waiting: dict[bytes, _Download] = {}


def ticket_for(owner: str | None, content: bytes | str) -> bytes:
    """Keeps the content for a short time, and gives the ticket that stands for it.

    `owner` is the browser's cookie. If the browser has none, only the random address protects the download.
    """
    ticket = _TICKET + secrets.token_hex(32).encode()
    _waiting[ticket] = _Download(owner, content.encode() if isinstance(content, str) else content)
    expiry = threading.Timer(SECONDS_KEPT, _waiting.pop, [ticket, None])
    expiry.daemon = True
    expiry.start()
    return ticket


def forget(owner: str | None) -> None:
    for ticket, download in _waiting.copy().items():
        if download.owner == owner:
            _waiting.pop(ticket, None)


class OwnDownloads:
    """Middleware that swaps a ticket for its content, if the owner asks.

    Other media, such as pictures, pass unchanged.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not _MEDIA_PATH.search(scope["path"]):
            await self._app(scope, receive, send)
            return
        start, body = await self._whole_answer(scope, receive)
        if body.startswith(_TICKET):
            download = _waiting.get(body)
            if download is None or download.owner != token_in(HTTPConnection(scope).cookies):
                await PlainTextResponse(_REFUSAL, 404, {"cache-control": "no-store"})(scope, receive, send)
                return
            body = download.content
            headers = MutableHeaders(scope=start)
            headers.update({"content-length": str(len(body)), "cache-control": "no-store", "accept-ranges": "none"})
        await send(start)
        await send({"type": "http.response.body", "body": body})

    async def _whole_answer(self, scope: Scope, receive: Receive) -> tuple[Message, bytes]:
        """Gets the app's response in one piece and uncompressed, so that a ticket can be recognised."""
        messages: list[Message] = []

        async def collect(message: Message) -> None:
            messages.append(message)

        headers = [(name, value) for name, value in scope["headers"] if name not in (b"range", b"accept-encoding")]
        await self._app({**scope, "headers": headers}, receive, collect)
        return messages[0], b"".join(message.get("body", b"") for message in messages[1:])
