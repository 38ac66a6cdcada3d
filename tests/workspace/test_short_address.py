from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adlab import AdlabError
from adlab.ui.state.short_address import LONGEST, in_full, shortened
from adlab.workspace import Host, Workspace, workspace
from adlab.workspace.storage import Storage
from tests.workspace.test_hard_times import full_disk
from tests.workspace.test_keeping import traces

LONG = {"marks": "12a" * 1300, "rule": "manual"}
TEXTS = st.builds(lambda text, times: text * times, st.text(max_size=5), st.integers(0, 500))


@given(st.dictionaries(st.text("abж.", min_size=1), TEXTS))
def test_any_query_becomes_short_and_comes_back_whole(query):
    mine = Workspace(Storage(), "mine")
    short = shortened(query, mine)
    assert len(urlencode(short)) <= LONGEST and in_full(short, mine) == query


def test_it_is_its_owners_and_goes_with_the_file(tmp_path):
    host = Host(tmp_path, 7)
    mine = host.workspace("mine")
    digest = mine.add_file(b"rows", "a.csv")
    short = shortened(LONG | {"file.digest": digest}, mine)
    with pytest.raises(AdlabError, match="Share"):
        in_full(short, host.workspace("theirs"))
    assert short["rule"] == "manual" and traces(tmp_path, "12a12a")
    mine.remove_file(digest)
    assert not traces(tmp_path, "12a12a")


def test_only_the_latest_are_kept(monkeypatch):
    monkeypatch.setattr(workspace, "MOST_ADDRESSES", 2)
    mine = Workspace(Storage(), "mine")
    mine.put("answer", 1)
    names = [mine.keep_address("", {"marks": text}) for text in "abc"]
    assert [mine.address(name) for name in names] == [None, {"marks": "b"}, {"marks": "c"}] and mine.get("answer") == 1


def test_a_full_disk_leaves_it_long(tmp_path):
    mine = Host(tmp_path, 7).workspace("mine")
    with full_disk():
        assert shortened(LONG, mine) == LONG
