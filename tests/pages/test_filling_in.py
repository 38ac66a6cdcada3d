import sys

import pytest
from streamlit.testing.v1 import AppTest

from adlab.ui.widgets import outputs

SCRIPT = """
import pandas as pd
from adlab.ui.views.classroom.filling import fill_in

members = {"Name": ["One", "Two", "<b>Three</b>", "Four"], "Student ID": ["007", "8", "9", "9"]}
fill_in(pd.DataFrame(members | {"Quiz": [1.5, 2, 3, 4], "Project": [5, None, 6, 7]}), "fill")
"""
EXPORT = "Student;ID number;Quiz (Real);Essay\nOne;7;-;1,0\nTwo;8;0,5;2,0\nThree;9;-;\nFive;10;-;\n"


@pytest.fixture
def downloads(monkeypatch):
    offered = []
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # AppTest replaces it
    monkeypatch.setattr(outputs, "download", lambda label, make, name, **_: offered.append((name, make().decode())))
    return offered


def uploaded(raw):
    app = AppTest.from_string(SCRIPT, default_timeout=120).run()
    return app.get("file_uploader")[0].set_value(("course.csv", raw, "text/csv")).run()


def markup(app):
    assert not app.exception
    return " ".join(element.proto.body for element in app.get("html"))


def test_a_lecturer_fills_one_column_and_then_another(downloads):
    app = uploaded(EXPORT.encode())
    shown = markup(app)
    assert "2 of 4 members" in shown and "fills 2 cells" in shown and "overwrites 1 existing value." in shown
    assert shown.count("Several members gave this ID.") == 3 and "No member gave this ID." in shown
    assert "&lt;b&gt;Three" in shown
    assert downloads.pop() == ("course.csv", EXPORT.replace("7;-", "7;1,5").replace("0,5", "2"))
    app.selectbox[2].set_value("Project").run()
    assert "Choose the column to fill" in markup(app) and not downloads
    app.selectbox[3].set_value(3).run()
    assert downloads.pop()[1] == EXPORT.replace("1,0", "5") and "1 member without this grade" in markup(app)


def test_a_wrong_file_is_refused_beside_the_uploader(downloads):
    app = uploaded(b"Only one column\n1\n")
    assert "Export the gradebook again" in markup(app) and app.get("file_uploader") and not downloads


def test_the_grade_that_is_named_like_a_column_is_chosen_and_can_be_scaled(downloads):
    app = uploaded(b"ID number,Assignment: Project (Real)\n9,-\n")
    assert app.selectbox[2].value == "Project"
    app = uploaded(EXPORT.encode())
    app.number_input[0].set_value(2.0).run()
    assert downloads[-1][1] == EXPORT.replace("7;-", "7;3").replace("0,5", "4")
