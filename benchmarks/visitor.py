"""A visitor without a browser, who speaks Streamlit's protocol over loopback."""

import json
import random
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from adlab.ui import cookie


def _is_last(reply: ForwardMsg) -> bool:
    return reply.HasField("script_finished") and reply.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN


class Visitor:
    def __init__(self, socket: Any, query: str, page: str) -> None:
        self._socket, self._query, self._page = socket, query, page
        self._slider: Any = None
        self._control: Any = None
        self._fragment = ""
        self.errors = 0

    async def send(self, message: BackMsg) -> None:
        await self._socket.send(message.SerializeToString())

    async def run(self, message: BackMsg | None = None) -> float:
        """Seconds until the server says that the run has finished."""
        message = message or BackMsg()
        message.rerun_script.query_string, message.rerun_script.page_name = self._query, self._page
        started = time.perf_counter()
        await self.send(message)
        while not _is_last(reply := ForwardMsg.FromString(await self._socket.recv())):
            self._notice(reply)
        return time.perf_counter() - started

    def _notice(self, reply: ForwardMsg) -> None:
        element = reply.delta.new_element
        kind = element.WhichOneof("type")
        self.errors += kind in ("exception", "alert") or 'class="adlab-error"' in element.html.body
        if reply.HasField("page_info_changed"):
            self._query = reply.page_info_changed.query_string
        if kind == "slider":
            self._slider = element.slider
        if kind == "bidi_component" and element.bidi_component.component_name == "threshold":
            self._control, self._fragment = element.bidi_component, reply.delta.fragment_id

    async def release_slider(self, choose: random.Random) -> float:
        message, name = BackMsg(), str(choose.random())
        widget = message.rerun_script.widget_states.widgets.add()
        if self._slider:
            widget.id, widget.double_array_value.data[:] = self._slider.id, [round(choose.uniform(0.2, 0.8), 3)]
            return await self.run(message)
        move = {
            "id": name,
            "key": json.loads(self._control.json)["key"],
            "rule": "manual",
            "setting": f"{choose.uniform(0.3, 1.4):.3f}",
        }
        widget.id, widget.json_value, message.rerun_script.fragment_id = (
            self._control.id,
            json.dumps({"move": move}),
            self._fragment,
        )
        elapsed = await self.run(message)
        self.errors += json.loads(self._control.json)["stop"]["text"] != move["setting"]
        return elapsed


@asynccontextmanager
async def visiting(url: str, query: str = "", page: str = "", token: str = "") -> AsyncIterator[Visitor]:
    address = url.replace("http", "ws") + "/_stcore/stream"
    headers = {"Cookie": f"{cookie.NAME}={token or cookie.new_token()}"}
    options: dict[str, Any] = {"max_size": None, "ping_interval": None, "open_timeout": 120, "proxy": None}
    async with connect(address, additional_headers=headers, **options) as socket:
        yield Visitor(socket, query, page)
