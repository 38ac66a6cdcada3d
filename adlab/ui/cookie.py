"""Gives each browser the secret that names its workspace. Scripts in the page cannot read it."""

import re
import secrets
from collections.abc import Mapping

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

NAME = "adlab_workspace"
_SECONDS_KEPT = 365 * 24 * 3600


def new_token() -> str:
    return secrets.token_urlsafe(32)


def token_in(cookies: Mapping[str, str]) -> str | None:
    token = str(cookies.get(NAME, ""))
    return token if re.fullmatch(r"[\w-]{43}", token, re.ASCII) else None


def _header(request: HTTPConnection) -> str:
    path = "/" + st.get_option("server.baseUrlPath").strip("/")
    header = f"{NAME}={token_in(request.cookies) or new_token()}; Path={path}; Max-Age={_SECONDS_KEPT}"
    is_https = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
    return f"{header}; HttpOnly; SameSite=Lax{'; Secure' if is_https else ''}"


class WorkspaceCookie:
    """Middleware that sets the cookie, or renews it, with each page."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                # A page that the browser has stored comes back as 304, with no type.
                asks_for_page = "text/html" in HTTPConnection(scope).headers.get("accept", "")
                if asks_for_page or headers.get("content-type", "").startswith("text/html"):
                    headers.append("set-cookie", _header(HTTPConnection(scope)))
                    headers["cache-control"] = "private, no-cache"
            await send(message)

        await self._app(scope, receive, send_with_cookie)
