"""The new file and the model that scores it. The workspace holds both, and the URL names them by their digests."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from adlab.core.errors import AdlabError
from adlab.core.spreadsheet import csv_bytes
from adlab.datasets.nouns import Nouns
from adlab.datasets.words import Words
from adlab.experiment.cache import remember
from adlab.experiment.queue import ORDINARY, queue_for
from adlab.experiment.result import Result
from adlab.new_data import matching, model, model_file
from adlab.new_data.examples import EXAMPLES
from adlab.new_data.expected import training_of
from adlab.new_data.figures import Figures
from adlab.new_data.names import Unmatched, checked_match
from adlab.new_data.new_rows import NewRows
from adlab.reading.choices import Reading
from adlab.reading.table import read
from adlab.sharing import saved
from adlab.ui.state import choosing, current, url, wording
from adlab.ui.state.uploads import Upload
from adlab.ui.state.visitor import workspace

PAGE = "new-data"
FILE, MODEL, CORRECTIONS = "new", "model", "read-as"


@dataclass(frozen=True)
class Stored:
    """A file of this visitor's, whose bytes are fetched only when no result is at hand."""

    digest: str
    name: str
    content: Callable[[], bytes] = field(compare=False)


def is_model(name: str) -> bool:
    return name.lower().endswith(model_file.SUFFIX)


def names(models: bool) -> dict[str, str]:
    """Gives the names of the visitor's model files, or else of their tables, by digest."""
    return {file.digest: file.name for file in workspace().files() if is_model(file.name) == models}


def chosen(setting: str) -> str:
    return url.view().settings.get(setting, "")


def uses_model_file() -> bool:
    return url.view().page == PAGE and bool(chosen(MODEL))


def choose(setting: str, digest: str | None) -> None:
    """Puts the chosen new file or model in the URL.

    Choosing a file drops all corrections, because they belong to one file.
    """
    changes = {setting: digest or None} | ({CORRECTIONS: None} if setting == FILE else {})
    url.show(url.view().with_settings(changes))
    if setting == MODEL:
        correct(match=None)  # another model has other columns


def stored(setting: str) -> Stored:
    digest, own = chosen(setting), names(models=setting == MODEL)
    if digest not in own:
        noun = "model file" if setting == MODEL else "new file"
        raise AdlabError(f"The {noun} that this link names is not among your files. Upload it, or choose another.")
    workspace().note_use(digest)
    return Stored(digest, own[digest], partial(workspace().file_bytes, digest))


def receive(upload: Upload) -> None:
    """Opens an upload on the New data page: a model file, a saved experiment or a table to score.

    A file that cannot be read is not kept. A table with other columns is kept, because matching its columns or choosing
    another model may make it fit.
    """
    if model_file.is_model_file(upload.name, upload.raw):
        choose(MODEL, choosing.keep_model(upload))
    elif saved.is_experiment(upload.raw):
        choosing.open_saved(saved.loads(upload.raw))
        choose(MODEL, None)
    else:
        _unmatched(_training({}), Stored(upload.digest, upload.name, lambda: upload.raw), {})
        choose(FILE, workspace().add_file(upload.raw, upload.name[-300:]))


def open_stored(digest: str, name: str) -> None:
    """Opens one of the visitor's files: a table as the current data, and a model file on the New data page."""
    if is_model(name):
        url.go(PAGE, **{MODEL: digest})
    else:
        choosing.pick_file(digest, name)


def remove(digest: str) -> None:
    choosing.remove_file(digest)
    drop_removed()


def drop_removed() -> None:
    for setting in (FILE, MODEL):
        if url.view().page == PAGE and not workspace().has_file(chosen(setting)):
            choose(setting, None)


def _example_bytes(result: Result, name: str) -> bytes:
    return csv_bytes(EXAMPLES[name](result))


def new_file() -> Stored:
    """Gives the file to score. An example is made again from its name, so a link to it works for every visitor."""
    if (name := chosen(FILE)) not in EXAMPLES:
        return stored(FILE)
    raw = remember(_example_bytes, scorer().result, name)
    return Stored(hashlib.sha256(raw).hexdigest(), name, lambda: raw)


def _checked(fields: dict[str, Any]) -> dict[str, Any]:
    match = checked_match(fields.get("match", {}))
    reading = Reading.parse({name: value for name, value in fields.items() if name != "match"})
    return reading.model_dump(mode="json", exclude_unset=True) | ({"match": match} if match else {})


def corrections() -> dict[str, Any]:
    """Gives the visitor's corrections to how the new file is read, or none if the URL's text is damaged.

    They are fields of `Reading`, and `match` for the columns that were renamed.
    """
    try:
        return _checked(dict(json.loads(chosen(CORRECTIONS))))
    except (ValueError, TypeError, AdlabError):
        return {}


def correct(**changes: Any) -> None:
    """Changes how the new file is read. None removes a correction, so the training file's way or a guess applies."""
    merged = {name: value for name, value in (corrections() | changes).items() if value is not None}
    merged = _checked(merged)
    url.show(url.view().with_settings({CORRECTIONS: json.dumps(merged, separators=(",", ":")) if merged else None}))


def match_column(old: str, new: str | None) -> None:
    others = {name: its for name, its in corrections().get("match", {}).items() if name != old}
    correct(match=others | ({old: new} if new else {}))


def _training_of_model(file: Stored, match: dict[str, str]) -> matching.Training:
    unpacked = model_file.unpack(file.content())
    return training_of(unpacked.data, match, unpacked.description.figures.label)


def _training(match: dict[str, str]) -> matching.Training:
    if chosen(MODEL) in names(models=True):
        return remember(_training_of_model, stored(MODEL), match, title="Opening the model")
    if (data := current.dataset_if_any()) is None or chosen(MODEL):  # the model or the training file is still to come
        return matching.Training(Reading(), [], [], {})
    return training_of(data, match)


def _unmatched(training: matching.Training, file: Stored, choices: dict[str, Any]) -> Unmatched:
    return matching.unmatched(training, partial(read, file.content(), file.name), choices)


def unmatched() -> Unmatched:
    """The training columns that the new file lacks. They are found before anything is fitted."""
    if chosen(FILE) in EXAMPLES and not chosen(MODEL):
        return Unmatched([], [])
    choices = corrections()
    training = _training(choices.pop("match", {}))
    return remember(_unmatched, training, new_file(), choices, title="Reading the new file", queue=ORDINARY)


def _load(file: Stored) -> model.Model:
    return model.loads(file.content())


def _model(file: Stored) -> model.Model:
    return remember(_load, file, title="Opening the model")


def scorer() -> model.Model:
    if chosen(MODEL):
        return _model(stored(MODEL))
    result = current.result()
    return model.Model(result, remember(_figures, result), [])


def _figures(result: Result) -> Figures:
    return Figures.of(result)


def _score(result: Result, figures: Figures, file: Stored, choices: dict[str, Any], words: Words) -> NewRows:
    return NewRows(result, partial(read, file.content(), file.name), figures, words=words, **choices)


def words(by: model.Model) -> Words:
    """Gives the words for this model's results. Plain words use the model's own nouns."""
    return Words(by.result.nouns if wording.is_plain() else None)


def page_words() -> Words:
    """Gives the words to use before a model is open.

    With a model file, plain words use general nouns, because the experiment's nouns may not fit that model.
    """
    return Words(Nouns()) if wording.is_plain() and uses_model_file() else wording.words()


def scored(by: model.Model) -> NewRows:
    queue = queue_for([by.result.experiment], by.result.data)
    its_words = words(by)
    title = its_words.either("Scoring new rows", "Checking the new file")
    return remember(_score, by.result, by.figures, new_file(), corrections(), its_words, title=title, queue=queue)


def _sheets(file: Stored) -> tuple[str, ...]:
    try:
        return read(file.content(), file.name, Reading()).sheets
    except AdlabError:
        return ()


def sheets() -> tuple[str, ...]:
    return remember(_sheets, new_file(), queue=ORDINARY)


def train_afresh() -> None:
    by, file = scorer(), new_file()
    reading, recipe = scored(by).read.reading, by.result.experiment
    choose(FILE, None)
    choose(MODEL, None)
    choosing.receive(Upload(file.content(), file.name), reading)
    if (current.experiment().detector, current.experiment().steps) != (recipe.detector, recipe.steps):
        choosing.rescore(current.experiment().but(detector=recipe.detector, steps=recipe.steps))
