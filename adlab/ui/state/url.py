"""The URL holds what is on screen: the experiment, and the page's own settings.

Every run reads it afresh, so a reload, Back and a pasted link need no code of their own. The session keeps only a
working copy, because Streamlit's navigation drops the query and a callback may arrive with one that is out of date.
"""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from urllib.parse import urlencode

import streamlit as st

from adlab.core.errors import AdlabError
from adlab.experiment.cache import remember
from adlab.experiment.value import Experiment
from adlab.sharing import link
from adlab.ui.state import moves, short_address, visitor

FIRST_PAGE = "threshold"
PROJECTOR, PLAIN, AGAINST = "projector", "plain", "against"
ON_EVERY_PAGE = (PROJECTOR, PLAIN, AGAINST)
OF_ONE_TABLE = ("row", "what-if", "point", "zoom", "event", "from")
_NOT_OPENED = "The link could not be opened, so this is the first example."


@dataclass(frozen=True)
class View:
    page: str
    experiment: Experiment
    settings: Mapping[str, str] = field(default_factory=dict)

    @property
    def query(self) -> dict[str, str]:
        return dict(self.settings) | link.to_query(self.experiment)

    @property
    def address(self) -> dict[str, str]:
        """The query as the address bar has it, shortened if it is long.

        Without a cookie it stays whole, because a reload would not find the workspace that holds the rest.
        """
        return short_address.shortened(self.query, visitor.workspace()) if visitor.cookie() else self.query

    @property
    def path(self) -> str:
        return base_path() + ("" if self.page == FIRST_PAGE else self.page)

    def with_settings(self, changes: Mapping[str, str | None]) -> "View":
        """Gives the view with these settings changed. None removes a setting."""
        merged = {**self.settings, **changes}
        return replace(self, settings={key: text for key, text in merged.items() if text is not None})

    def with_experiment(self, experiment: Experiment) -> "View":
        """Gives the view with another experiment. If the table changes, settings that name its rows are dropped."""
        same_rows = (experiment.dataset, experiment.file) == (self.experiment.dataset, self.experiment.file)
        return replace(self, experiment=experiment).with_settings({} if same_rows else dict.fromkeys(OF_ONE_TABLE))


def base_path() -> str:
    """Where the app lies on its server, with a slash at each end."""
    base = st.get_option("server.baseUrlPath").strip("/")
    return f"/{base}/" if base else "/"


def opening_experiment() -> Experiment:
    return remember(link.from_query, {})


def view() -> View:
    return st.session_state.view


def show(new: View) -> None:
    """Makes this the current view. It does not write the URL: `one_change` does that when it ends."""
    st.session_state.view = new


def begin_with(settings: Mapping[str, str]) -> None:
    """Adds settings to the view that was just read. They last even if this run is cut short before the URL has them."""
    show(view().with_settings(settings))
    _note_visit(view())


def go(page: str, **settings: object) -> None:
    """Opens another page as it was left, apart from these settings."""
    show(_as_left(page, view()).with_settings({key: str(value) for key, value in settings.items()}))


def is_leaving() -> bool:
    return "destination" in st.session_state


def is_between_pages() -> bool:
    """Whether the browser has been sent to another page, and the next run has not read the URL yet."""
    return st.session_state.get("is_between_pages", False)


@contextmanager
def one_change() -> Iterator[None]:
    """Writes all changes made inside it to the URL, as one history entry. An `AdlabError` leaves the view as it was."""
    before = view()
    try:
        yield
    except AdlabError:
        show(before)
        raise
    finally:
        if view().page != before.page:
            st.session_state.destination = view()
            show(before)
        _note_visit(view())
        # What a run wrote just before it was cut short may never have reached the browser.
        address = view().address
        if moves.carried() or st.query_params.to_dict() != address:
            st.query_params.from_dict(address)


def read(page: str) -> str:
    """Takes the view from the URL. Gives the reason if the link cannot be opened."""
    st.session_state.is_between_pages = False
    # A message that carries a move may have left before the move reached the URL. The working copy has it.
    query, problem = {} if moves.carried() else st.query_params.to_dict(), ""
    try:
        query = short_address.in_full(query, visitor.workspace())
    except AdlabError as error:
        show(View(page, opening_experiment()))
        return f"{_NOT_OPENED} {error}"
    ours = {key: text for key, text in query.items() if link.is_ours(key)}
    settings = {key: text for key, text in query.items() if key not in ours}
    earlier = st.session_state.get("view") or View(page, opening_experiment())
    try:
        experiment = link.from_query(ours) if ours else earlier.experiment
    except AdlabError as error:
        experiment = opening_experiment()
        problem = f"{_NOT_OPENED} {error}"
    show(View(page, experiment, settings) if query else _as_left(page, earlier))
    _note_visit(view())
    return problem


def update_address_bar(complete: bool = True) -> None:
    """Leads to the page that a callback asked for. Otherwise fills in what the URL leaves out, with no new entry."""
    received, data = st.query_params.to_dict(), {}
    if destination := st.session_state.pop("destination", None):
        st.session_state.is_between_pages = True
        data = {"destination": f"{destination.path}?{urlencode(destination.address)}", "id": secrets.token_hex(8)}
    elif complete:
        whole = view().address
        data = {"whole": f"{view().path}?{urlencode(whole)}", "id": secrets.token_hex(8)}
        if received != whole:
            data |= {"received": urlencode(received), "complete": urlencode(whole)}
    address = st.components.v2.component("address", js=_script())
    data["session"] = moves.inbox().session
    address(key=moves.CARRIER, data=data, on_carried_change=moves.redraw_whole_page)


def forward(page: str, query: Mapping[str, str]) -> None:
    """Leads from a path that has moved to its new place. Back does not return to the old one."""
    data = {"destination": f"{base_path()}{page}?{urlencode(query)}", "replaces": True, "id": secrets.token_hex(8)}
    st.components.v2.component("address", js=_script())(key="address-forward", data=data)


def fill_in(key: str, text: str) -> None:
    """Writes a setting that the page has worked out into the URL, with no new entry. A later change then keeps it."""
    before, data = view(), {}
    show(before.with_settings({key: text}))
    if view() != before:
        # The address bar may or may not have been completed yet.
        received = [urlencode(st.query_params.to_dict()), urlencode(before.address)]
        data = {"received": received, "complete": urlencode(view().address), "id": secrets.token_hex(8)}
    st.components.v2.component("address", js=_script())(key=f"address-{key}", data=data)


@cache
def _script() -> str:
    return files(__package__).joinpath("address.js").read_text("utf-8")


def _note_visit(shown: View) -> None:
    st.session_state.setdefault("visits", {})[shown.page] = shown


def _as_left(page: str, current: View) -> View:
    """The page's last settings in this tab, with the current experiment."""
    left = st.session_state.get("visits", {}).get(page) or View(page, current.experiment)
    return left.with_experiment(current.experiment).with_settings(
        {key: current.settings.get(key) for key in ON_EVERY_PAGE}
    )
