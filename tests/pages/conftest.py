import html
import re
import runpy
import sys
from types import SimpleNamespace

import pytest
from streamlit.testing.v1 import AppTest

from adlab.ui.app import navigation

# AppTest neither runs an st.App nor switches among pages made inside it, so the page is chosen here.
SCRIPT = "from adlab.ui.app.server import main\nmain()"


class Visitor:
    def __init__(self, pages, page, query):
        self.app, self._pages = AppTest.from_string(SCRIPT, default_timeout=300), pages
        self.app.query_params.update(query)
        self.open(page)

    def open(self, page, **query):
        self._pages.current = page
        self.app.query_params.update(query)
        return self.run()

    def run(self):
        self.app.run()
        assert not self.app.exception, "\n".join([self.app.exception[0].message, *self.app.exception[0].stack_trace])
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
        return self.app.session_state["experiment"]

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

    def set(self, label, value):
        self.widget(label).set_value(value)
        return self.run()

    def click(self, label):
        self.widget(label).click()
        return self.run()

    def unfold(self, *keys):
        for key in keys:
            self.app.session_state[key] = True
        return self.run()

    def upload(self, name, raw, label="CSV, Excel"):
        return self.set(label, (name, raw, "application/octet-stream"))


@pytest.fixture
def visit(monkeypatch):
    class Pages:
        current = "threshold"

    def go(name, **params):
        Pages.current = name
        navigation.st.query_params.update(params)
        navigation.st.rerun()

    def current_page():
        path = navigation.ROOT / "pages" / f"{Pages.current}.py"
        return SimpleNamespace(title=Pages.current, url_path=Pages.current, run=lambda: runpy.run_path(path))

    # AppTest leaves its script as __main__, which a later test's worker processes would run.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    monkeypatch.setattr(navigation, "go", go)
    monkeypatch.setattr(navigation, "current_page", current_page)
    return lambda page="threshold", **query: Visitor(Pages, page, query)
