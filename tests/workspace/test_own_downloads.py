import asyncio

import pytest
from starlette.datastructures import Headers
from starlette.responses import Response

from adlab.ui import downloads
from adlab.ui.cookie import NAME

pytestmark = pytest.mark.lowest
MINE, THEIRS = "a" * 43, "b" * 43


def fetch(media, token):
    sent = []

    async def send(message):
        sent.append(message)

    headers = Headers({"cookie": f"{NAME}={token}"} if token else {}).raw
    scope = {"type": "http", "path": "/adlab/media/1f.csv", "headers": headers}
    asyncio.run(downloads.OwnDownloads(Response(media))(scope, None, send))
    start, body = sent
    assert int(Headers(raw=start["headers"])["content-length"]) == len(body["body"])
    return body["body"] if start["status"] == 200 else start["status"]


def test_a_download_is_its_owners_until_they_remove_their_data():
    ticket = downloads.ticket_for(MINE, "Größe")
    assert [fetch(ticket, token) for token in (THEIRS, None, MINE)] == [404, 404, "Größe".encode()]
    downloads.forget(THEIRS)
    assert fetch(ticket, MINE) == "Größe".encode()
    downloads.forget(MINE)
    assert fetch(ticket, MINE) == 404


def test_pictures_and_a_browser_without_cookies_are_served():
    assert fetch(b"a picture", THEIRS) == b"a picture"
    assert fetch(downloads.ticket_for(None, b"rows"), None) == b"rows"
