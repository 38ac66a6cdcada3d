import html
import json
import re
import runpy
import secrets
import sys
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest

from adlab.sharing import link
from adlab.ui.app import navigation
from adlab.ui.state import short_address, visitor
from adlab.workspace import host

# AppTest neither runs an st.App nor switches among pages made inside it, so the page is chosen here.
SCRIPT = "from adlab.ui.app.server import main\nmain()"


class Visitor:
    """One tab. It does for the app what a browser would: it sends the cookie, and keeps the address bar."""

    active = None

    def __init__(self, page, query, cookie=None):
        self.app = AppTest.from_string(SCRIPT, default_timeout=300)
        self.cookie = cookie or secrets.token_urlsafe(32)
        self.go_to(page, query)

    @property
    def query(self):
        return {key: value if isinstance(value, str) else value[-1] for key, value in self.app.query_params.items()}

    def go_to(self, page, query):
        """As Back does, or an address typed in."""
        self.page = page
        self.app.query_params = dict(query)
        return self.run()

    def open(self, page, **settings):
        """As the navigation does."""
        return self.go_to(page, settings)

    def reloaded(self):
        return Visitor(self.page, self.query, self.cookie)

    def run(self):
        Visitor.active = self
        self.app.run()
        assert not self.app.exception, "\n".join([self.app.exception[0].message, *self.app.exception[0].stack_trace])
        address, *later = [
            json.loads(each.proto.json)
            for each in self.app.get("bidi_component")
            if each.proto.component_name == "address"
        ]
        if "destination" in address:
            target = urlsplit(address["destination"])
            return self.go_to(target.path.strip("/") or "threshold", parse_qsl(target.query, keep_blank_values=True))
        for each in (address, *later):
            if "complete" in each:
                self.app.query_params = dict(parse_qsl(each["complete"], keep_blank_values=True))
        assert "<h1>" in self.markup
        return self

    @property
    def markup(self):
        return "\n".join(element.proto.body for element in self.app.get("html"))

    @property
    def text(self):
        return html.unescape(re.sub("<[^>]*>", " ", self.markup))

    @property
    def refusal(self):
        return html.unescape(" ".join(re.findall('class="adlab-error"[^>]*>([^<]*)', self.markup)))

    @property
    def experiment(self):
        return link.from_query(short_address.in_full(self.query, host().workspace(self.cookie)))

    def widget(self, label):
        kinds = (
            "selectbox",
            "multiselect",
            "number_input",
            "text_input",
            "toggle",
            "slider",
            "button",
            "button_group",
            "file_uploader",
        )
        return next(
            widget
            for kind in kinds
            for widget in self.app.get(kind)
            if widget.label.replace("\\", "").startswith(label)
        )

    def options(self, label):
        """The values behind a picker's labels."""
        widget = self.widget(label)
        return list(widget.format_func.__self__)

    def set(self, label, value):
        self.widget(label).set_value(value)
        return self.run()

    def click(self, label):
        self.widget(label).click()
        return self.run()

    def unfold(self, *keys):
        self.app.session_state["settings-fold"] = True
        return self.go_to(self.page, self.query | {f"show-{key}": "1" for key in keys})

    def upload(self, name, raw, label="CSV, Excel"):
        return self.set(label, (name, raw, "application/octet-stream"))


@pytest.fixture
def visit(monkeypatch):
    def current_page():
        name = Visitor.active.page
        path = navigation.script(name)
        return SimpleNamespace(title=name, url_path=name, run=lambda: runpy.run_path(path))

    # AppTest leaves its script as __main__, which a later test's worker processes would run.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    # Each new AppTest would search every installed package for components, and adlab uses none from a package.
    monkeypatch.setattr(BidiComponentManager, "discover_and_register_components", lambda *_, **__: None)
    monkeypatch.setattr(navigation, "current_page", current_page)
    monkeypatch.setattr(visitor, "cookie", lambda: Visitor.active.cookie)
    return lambda page="threshold", **query: Visitor(page, query)
