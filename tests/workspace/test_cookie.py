import asyncio
from http.cookies import SimpleCookie

import pytest
import streamlit as st
from starlette.datastructures import Headers
from starlette.responses import HTMLResponse, JSONResponse, Response

from adlab.ui.cookie import NAME, WorkspaceCookie


def cookie_from(response, scheme="http", **headers):
    sent = []

    async def send(message):
        sent.append(message)

    scope = {"type": "http", "scheme": scheme, "path": "/", "headers": Headers({"host": "localhost", **headers}).raw}
    asyncio.run(WorkspaceCookie(response)(scope, None, send))
    answer = Headers(raw=sent[0]["headers"])
    assert "set-cookie" not in answer or "private" in answer["cache-control"]
    return SimpleCookie(answer.get("set-cookie", "")).get(NAME)


@pytest.mark.lowest
def test_a_page_brings_a_secret_that_scripts_cannot_read():
    cookie = cookie_from(HTMLResponse())
    assert (cookie["httponly"], cookie["samesite"], cookie["path"], cookie["secure"]) == (True, "Lax", "/", "")
    assert len(cookie.value) == 43 and cookie.value != cookie_from(HTMLResponse()).value
    assert cookie_from(JSONResponse({})) is None


def test_it_is_renewed_even_with_a_stored_page():
    token = cookie_from(HTMLResponse()).value
    renewed = cookie_from(Response(status_code=304), accept="text/html", cookie=f"{NAME}={token}")
    assert renewed.value == token and int(renewed["max-age"]) == 365 * 24 * 3600


@pytest.mark.parametrize("damaged", ["", "short", "." * 43, "a" * 44])
def test_a_damaged_one_is_replaced(damaged):
    assert cookie_from(HTMLResponse(), cookie=f"{NAME}={damaged}").value != damaged


def test_it_follows_https_and_a_sub_path(monkeypatch):
    monkeypatch.setattr(st, "get_option", {"server.baseUrlPath": "lab/"}.get)
    assert (
        cookie_from(HTMLResponse(), "https")["secure"]
        and cookie_from(HTMLResponse(), **{"x-forwarded-proto": "https"})["secure"]
    )
    assert cookie_from(HTMLResponse())["path"] == "/lab"
