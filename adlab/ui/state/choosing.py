"""What happens to the experiment when the visitor picks other data, or reads a file another way."""

import streamlit as st

from adlab.choosing.carrying import carried_over
from adlab.choosing.presets import from_preset, portable, usual_experiment
from adlab.choosing.starting import AUTO, is_within_groups, start, with_groups
from adlab.core.errors import AdlabError
from adlab.datasets import DATASETS, Dataset
from adlab.evaluation.rules import RULES
from adlab.experiment import evaluate
from adlab.experiment.value import Choice, Experiment, choose
from adlab.reading.choices import Guesses, Reading, Role, Source
from adlab.ui.state import current, marks, uploads, url
from adlab.ui.state.messages import tell
from adlab.ui.state.uploads import Upload
from adlab.ui.state.visitor import workspace


def _leave_data() -> None:
    if current.dataset_if_any() is not None:
        current.keep(current.experiment())
        marks.keep(current.experiment())


def _start_on(data: Dataset, dataset: Choice | None) -> None:
    experiment, notices = carried_over(current.experiment(), current.dataset_if_any(), data, dataset)
    current.put(marks.restored(experiment))
    tell(*notices)


def _resume(last: Experiment) -> None:
    current.put(marks.restored(last))
    tell(f"{current.dataset().title} has the settings with which you left it.")


def pick_dataset(key: str) -> None:
    _leave_data()
    choice, last = choose(DATASETS, key), workspace().last_experiment(key)
    data = evaluate.dataset(choice)
    if last and last != usual_experiment(data, choice):
        _resume(last)
    else:
        _start_on(data, choice)


def pick_file(digest: str, name: str) -> None:
    _leave_data()
    if last := workspace().last_experiment(digest):
        _resume(last)
    else:
        _start_on(uploads.open_file(uploads.with_guesses(Source(name=name, digest=digest))).data, None)


def pick_preset(preset: str, detector: str | None = None) -> None:
    """A detector that the user chose stays, unless `auto` is to choose one."""
    old = current.experiment()
    if detector is None and preset != AUTO and not old.auto:
        detector = old.detector.key
    new = start(preset, current.dataset(), old.dataset, detector, old.seed, within=is_within_groups(old))
    current.put(new.but(costs=old.costs, marks=old.marks, gap=old.gap, nouns=old.nouns))


def rescore(new: Experiment) -> None:
    """For a change that gives other scores, on which a threshold set by hand would mean nothing."""
    put_rescored(portable(new, current.data_of(new)))


def put_rescored(new: Experiment) -> None:
    if current.experiment().rule.key == "manual":
        tell(f"The scores have changed, so the rule “{RULES.title(new.rule.key)}” replaces your threshold.")
    current.put(new)


def change_data(**source: object) -> None:
    """The same data with other settings, and so perhaps with other rows."""
    _leave_data()
    rescore(marks.restored(current.experiment().but(**source)))


def open_saved(experiment: Experiment) -> None:
    _leave_data()
    current.put(experiment)


def receive(upload: Upload, reading: Reading | None = None) -> None:
    """A file that cannot be read stays in the session as a draft, so that other ways to read it can be tried."""
    workspace().check_room(0 if workspace().has_file(upload.digest) else len(upload.raw))
    awaited = current.experiment().file if current.awaits_file() else None
    is_awaited = awaited is not None and awaited.digest == upload.digest
    _leave_data()
    earlier = current.experiment() if is_awaited else workspace().last_experiment(upload.digest)
    st.session_state.draft = upload
    if earlier and earlier.file and reading is None:
        own = uploads.store(upload, earlier.file.reading, earlier.file.guesses)
    else:
        own = uploads.store(upload, reading or Reading())
    discard_draft()
    if earlier and is_awaited:
        current.put(earlier.but(file=own.table.source))
        return
    if earlier:
        _resume(earlier.but(file=own.table.source))
    else:
        _start_on(own.data, None)
    if awaited:
        tell(f"The link was made on {awaited.name}, and this file has other content. Press Back to return to the link.")
    url.go("data")


def draft() -> Upload | None:
    return st.session_state.get("draft")


def discard_draft() -> None:
    st.session_state.pop("draft", None)


def _own_file() -> Source:
    if (file := current.experiment().file) is None:
        raise AdlabError("Only a file of your own can be read another way.")
    return file


def reread(**changes: object) -> None:
    file = _own_file()
    _read_again(file.read_as(file.reading.but(**changes)))


def guess_again() -> None:
    _read_again(_own_file().but(reading=Reading(), guesses=Guesses()))


def measure_within(column: str) -> None:
    """An empty name goes back to the whole table."""
    old = current.experiment()
    if old.file:
        group = current.dataset().group
        roles: dict[str, Role] = {name: role for name, role in old.file.reading.roles.items() if role != "group"}
        if (
            column
            and group is not None
            and group.name != column
            and old.file.reading.roles.get(str(group.name)) != "group"
        ):
            roles[str(group.name)] = "ignored"
        roles |= {column: "group"} if column else {}
        _read_again(old.file.read_as(old.file.reading.but(roles=roles)), bool(column))
    rescore(with_groups(current.experiment(), bool(column)))


def _read_again(source: Source, within: bool | None = None) -> None:
    """The split and the rule follow if the labels change what the preset would do. `auto` chooses again."""
    source, old = uploads.with_guesses(source), current.experiment()
    if old.auto:
        _leave_data()
        data = uploads.open_file(source).data
        within = data.group is not None and (is_within_groups(old) if within is None else within)
        chosen = start(AUTO, data, None, seed=old.seed, within=within)
        chosen = chosen.but(gap=old.gap, nouns=old.nouns)
        has_own_rule = str(old.rule) != old.auto.rule
        rescore(marks.restored(chosen.but(costs=old.costs, rule=old.rule if has_own_rule else chosen.rule)))
        return
    before = from_preset("recommended", current.dataset(), None)
    after = from_preset("recommended", uploads.open_file(source).data, None)
    following = {
        name: getattr(after, name) for name in ("split", "rule") if getattr(before, name) != getattr(after, name)
    }
    change_data(file=source, **following)


def remove_file(digest: str) -> None:
    workspace().remove_file(digest)
    if current.awaits_file():
        url.show(url.view().with_experiment(url.opening_experiment()))


def remove_everything() -> None:
    workspace().remove_all()
    discard_draft()
    url.show(url.view().with_experiment(url.opening_experiment()))
    tell("Your files, marks, answers and settings have been removed from the server.")
