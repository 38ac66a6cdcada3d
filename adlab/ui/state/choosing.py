"""What happens to the experiment when the visitor picks other data, or reads a file another way."""

import streamlit as st

from adlab.choosing.building import build
from adlab.choosing.changes import for_other_scores, is_within_groups, with_groups
from adlab.choosing.origin import with_origin
from adlab.choosing.other_data import on_other_data, opening_preset
from adlab.choosing.presets import AUTO, from_preset, usual_preset
from adlab.core.errors import AdlabError
from adlab.datasets import DATASETS, Dataset
from adlab.evaluation.rules import RULES
from adlab.experiment import evaluate
from adlab.experiment.value import Choice, Experiment, choose
from adlab.new_data import model_file
from adlab.reading.choices import Guesses, Reading, Role, Source
from adlab.sharing import saved
from adlab.ui.state import current, marks, uploads, url
from adlab.ui.state.messages import tell
from adlab.ui.state.uploads import Upload
from adlab.ui.state.visitor import workspace


def _leave_data() -> None:
    if current.dataset_if_any() is not None:
        current.keep(current.experiment())
        marks.keep(current.experiment())


def _start_on(data: Dataset, dataset: Choice | None) -> None:
    old_data = current.dataset_if_any()
    old = with_origin(current.experiment(), data if old_data is None else old_data)
    experiment, notices = on_other_data(old, data, dataset)
    current.put(marks.restored(experiment))
    url.show(url.view().with_settings({url.AGAINST: None}))  # that rule names the columns of the earlier data
    tell(*notices)


def _resume(last: Experiment) -> None:
    current.put(marks.restored(last))
    tell(f"{current.dataset().title} has the settings with which you left it.")


def pick_dataset(key: str) -> None:
    _leave_data()
    choice, last = choose(DATASETS, key), workspace().last_experiment(key)
    data = evaluate.dataset(choice)
    if last and last != from_preset(usual_preset(choice), data, choice):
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
    """Starts the recipe again from a preset. A detector that the user chose stays, unless `auto` is to choose one."""
    data = current.dataset()
    old = with_origin(current.experiment(), data)
    kept = ("seed", "costs", "marks", "gap", "lasts", "nouns", "note", "flag_when")
    choices = {name: getattr(old, name) for name in kept}
    if detector or (preset != AUTO and "detector" in old.own and not old.is_rule):
        choices["detector"] = detector or old.detector.key
    new = build(preset, choices | {"within": is_within_groups(old)}, data, old.dataset)
    current.put(new if preset == opening_preset(data, old.dataset, {}) else new.but(own=[*new.own, "preset"]))


def rescore(new: Experiment) -> None:
    """Switches to an experiment that gives other scores.

    A threshold that was set by hand would mean nothing on them, so a threshold method replaces it.
    """
    put_rescored(for_other_scores(new, current.data_of(new)))


def put_rescored(new: Experiment) -> None:
    old = current.experiment().rule
    if new.rule.key != old.key and (RULES[old.key].has_fixed_values or "rule" in current.experiment().own):
        now, before = RULES.title(new.rule.key), RULES.title(old.key)
        tell(f"The scores have changed, so “{now}” now sets the threshold, in place of “{before}”.")
    current.put(new)


def change_data(**source: object) -> None:
    """Changes the settings of the current data. The rows may change too, so the marks are looked up again."""
    _leave_data()
    rescore(marks.restored(marks.with_last_used(current.experiment().but(**source))))


def open_saved(experiment: Experiment) -> None:
    _leave_data()
    marks.take_comments(experiment)
    current.put(experiment.but(comments={}))


def keep_model(upload: Upload) -> str:
    """Stores a model file in the workspace, and gives its digest. A damaged file is refused, and is not stored."""
    model_file.unpack(upload.raw)
    has_suffix = upload.name.lower().endswith(model_file.SUFFIX)
    return workspace().add_file(upload.raw, upload.name[-200:] + ("" if has_suffix else model_file.SUFFIX))


def receive(upload: Upload, reading: Reading | None = None) -> None:
    """Opens an uploaded file, which may be a table, a model file or a saved experiment."""
    if model_file.is_model_file(upload.name, upload.raw):
        url.go("new-data", model=keep_model(upload))
        discard_draft()
    elif saved.is_experiment(upload.raw):
        open_saved(saved.loads(upload.raw))
        discard_draft()
        tell(f"The saved experiment {upload.name} is open.")
    else:
        _receive_table(upload, reading)


def _receive_table(upload: Upload, reading: Reading | None) -> None:
    """Stores an uploaded table and opens it, with its earlier experiment if it has one.

    A file that cannot be read stays in the session as a draft, so that other ways to read it can be tried.
    """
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
    if earlier and earlier.file and reading not in (None, earlier.file.reading):  # the rows may have moved
        earlier = marks.restored(marks.with_last_used(earlier.but(file=own.source)))
    if earlier and is_awaited:
        marks.take_awaited_comments(earlier)
        current.put(earlier.but(file=own.source))
        return
    if earlier:
        _resume(earlier.but(file=own.source))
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
    """Measures each value against its own group in this column. An empty name goes back to the whole table."""
    old = with_origin(current.experiment(), current.dataset())
    if not old.file:
        rescore(with_groups(old, bool(column)))
        return
    group = current.dataset().group
    roles: dict[str, Role] = {name: role for name, role in old.file.reading.roles.items() if role != "group"}
    guessed = [name for name, role in (old.file.guesses.roles or {}).items() if role == "group"]
    if column and group is not None and group.name != column and group.name in guessed:
        roles[str(group.name)] = "ignored"
    roles |= {column: "group"} if column else {}
    _read_again(old.file.read_as(old.file.reading.but(roles=roles, series=None)), with_groups(old, bool(column)))


def _read_again(source: Source, old: Experiment | None = None) -> None:
    """Reads the current file in another way.

    The preset starts again, because other labels or columns may need another recipe.
    """
    old = with_origin(old or current.experiment(), current.dataset())
    data = uploads.open_file(uploads.with_guesses(source)).data
    _leave_data()
    used = marks.last_used(old.but(file=data.source))
    experiment, notices = on_other_data(old, data, None, is_same_table=True, marks=used)
    current.put(marks.restored(experiment))
    tell(*notices)


def remove_file(digest: str) -> None:
    workspace().remove_file(digest)
    if current.awaits_file():
        url.show(url.view().with_experiment(url.opening_experiment()))
        tell(f"Your file is removed, so this page now shows {current.dataset().title}.")


def remove_everything() -> None:
    workspace().remove_all()
    discard_draft()
    url.show(url.view().with_experiment(url.opening_experiment()))
    if unfinished := workspace().removal_note:
        tell(f"Your files have been deleted. {unfinished}")
    else:
        tell("Your files, marks, answers and settings have been removed from the server.")
