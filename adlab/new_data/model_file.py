"""Writes and reads a model file, which holds all that is needed to score new rows. It is plain data."""

import hashlib
import io
import json
import zipfile
import zlib
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from pydantic import Field

from adlab.core.arrays import ANOMALY, NORMAL, TRAIN, UNKNOWN, VALIDATION, Floats, Ints
from adlab.core.errors import AdlabError
from adlab.core.frozen import Frozen
from adlab.core.libraries import library_versions
from adlab.datasets import Dataset
from adlab.datasets.knowledge import MOST_FORMULAS
from adlab.detectors import DETECTORS, TYPED_RULE
from adlab.detectors.foreign import OWN
from adlab.experiment.pattern_fit import Learnt, PatternFit
from adlab.experiment.result import Result
from adlab.experiment.score_fit import ScoreFit
from adlab.experiment.value import Experiment
from adlab.language.columns import Columns
from adlab.language.tree import columns_in
from adlab.new_data import learnt, stored_times
from adlab.new_data.figures import Figures
from adlab.reading import limits
from adlab.reading.choices import Source
from adlab.series.kinds import Kind

VERSION = 2
SUFFIX = ".adlab"
HOLDS_ROWS = "A model file holds the training rows, so share it only with people who may see them."
CHECK_ROWS = 12
LONGEST_TITLE = 300
OWN_COLUMNS = 9  # one for each role but feature and ignored
MAX_DESCRIPTION_BYTES = 50 * limits.MB
DAMAGED = "This is not a whole model file. It may be cut off or damaged. Save the model again."
_DAMAGE = (EOFError, LookupError, ValueError, TypeError, RuntimeError, ArithmeticError, AssertionError)


class StoredColumn(Frozen):
    """Describes one column of a model file, whose cells are all stored as numbers.

    With `categories`, its cells are positions in that list. With a `zone`, they are microseconds since 1970.
    """

    name: str
    role: Literal[
        "feature", "label", "time", "group", "ignored", "left_out", "marked", "healthy", "runs", "score", "ahead"
    ]
    categories: tuple[str, ...] | None = None
    zone: str | None = Field(default=None, max_length=60)


class Description(Frozen):
    """Holds the content of `model.json`. The cells are in `rows.f64`, one column after another."""

    version: Literal[1, 2]
    title: str = Field(max_length=LONGEST_TITLE)
    experiment: Experiment
    threshold: float
    threshold_text: str = Field(max_length=400)
    figures: Figures
    columns: tuple[StoredColumn, ...] = Field(max_length=limits.MAX_COLUMNS + MOST_FORMULAS + OWN_COLUMNS)
    rows: int = Field(ge=2, le=limits.MAX_ROWS)
    check_scores: dict[int, float] = Field(min_length=1, description="By training row, from 0.")
    kinds: dict[str, Kind] = {}
    history: int = Field(default=0, ge=0, description="With `patterns`, how many of the first rows end the series.")
    libraries: dict[str, str]


class Unpacked(NamedTuple):
    """A model file before its detector is fitted again, which may take long."""

    description: Description
    data: Dataset
    patterns: Learnt | None


def _encoded(cells: pd.Series, role: str) -> tuple[StoredColumn, Floats]:
    fields = {"name": str(cells.name), "role": role}
    if pd.api.types.is_numeric_dtype(cells):
        return StoredColumn.parse(fields), cells.to_numpy(float, na_value=np.nan)
    codes, categories = pd.factorize(cells.astype("str"))
    return StoredColumn.parse(fields | {"categories": list(categories)}), codes.astype(float)


def _encoded_time(data: Dataset, kept: Ints) -> list[tuple[StoredColumn, Floats]]:
    if data.time is None:
        return []
    try:
        numbers, zone, ahead = stored_times.as_numbers(data.rows)
    except AdlabError:  # the dates can be read in two ways, so nothing has used them
        return [_encoded(data.time.iloc[kept], "time")]
    column, cells = _encoded(numbers.iloc[kept].rename(data.time.name), "time")
    return [(column.but(zone=zone), cells), *([] if ahead is None else [_encoded(ahead.iloc[kept], "ahead")])]


def _decoded(column: StoredColumn, cells: Floats) -> pd.Series:
    if column.categories is None:
        return pd.Series(cells, name=column.name)
    return pd.Series(pd.Categorical.from_codes(cells.astype(int), column.categories), name=column.name).astype("str")


def _other_columns(result: Result) -> dict[str, pd.Series]:
    """Returns the columns that are not features but must be saved: those that a rule names, or that hold scores."""
    named = [column.name for column in columns_in(result.fit.condition.tree)] if result.fit.condition else []
    named += [result.fit.column] if isinstance(result.fit, ScoreFit) else []
    columns = Columns(result.data)
    return {name: columns[name] for name in named if name not in result.data.features}


def _as_saved(result: Result) -> Experiment:
    """Returns the experiment as a model file stores it, without review marks and comments.

    A learnt rule is saved as its text, so that loading cannot learn a different one.
    """
    experiment = result.experiment.but(marks={}, comments={}, lasts=result.fit.lasts)
    if result.flag_when is None:
        return experiment
    return experiment.but(detector=TYPED_RULE, flag_when=result.flag_when, imitates=None)


def dumps(result: Result) -> bytes:
    if result.experiment.detector.key == OWN.key:
        raise AdlabError("A detector of your own cannot be saved in a model file. Choose one from “adlab list”.")
    # Windows reach into the rows around the training rows, so a model with windows holds every row.
    is_whole = bool(result.fit.prepared.context.reach)
    kept = np.arange(len(result.data)) if is_whole else result.fit.split.train
    history, members = 0, {}
    if isinstance(result.fit, PatternFit):
        last, sample = learnt.rows_to_keep(result.fit)
        kept, history, members = np.append(last, sample), len(last), {learnt.MEMBER: learnt.dumps(result.fit)}
    train, scores = result.fit.prepared.given_data.take(kept), result.fit.momentary.scores[kept]
    parts = [_encoded(cells, "feature") for _, cells in train.features.items()]
    parts.append(_encoded(pd.Series(train.labels, name="label"), "label"))
    parts += _encoded_time(result.fit.prepared.given_data, kept)
    parts += [] if train.group is None else [_encoded(train.group, "group")]
    for role in ("left_out", "marked", "healthy", "runs") if is_whole else ("left_out", "runs") if members else ():
        if (cells := getattr(train, role)) is not None:
            parts.append(_encoded(pd.Series(cells, name=role), role))
    parts += [_encoded(cells.iloc[kept].rename(name), "ignored") for name, cells in _other_columns(result).items()]
    parts += [_encoded(pd.Series(scores, name="score"), "score")] if members else []
    checked = np.argsort(scores)[np.linspace(0, len(scores) - 1, CHECK_ROWS).astype(int)]
    description = Description(
        version=2,
        title=result.data.title[-LONGEST_TITLE:],
        experiment=_as_saved(result),
        threshold=result.line.score,
        threshold_text=result.line.text,
        figures=Figures.of(result),
        columns=tuple(column for column, _ in parts),
        rows=len(train),
        check_scores=dict(zip(checked.tolist(), scores[checked].tolist(), strict=True)),
        kinds=result.data.kinds,
        history=history,
        libraries=library_versions(),
    )
    return _packed(description, np.array([cells for _, cells in parts], "<f8"), members)


def _packed(description: Description, cells: Floats, members: dict[str, bytes]) -> bytes:
    """Zips the parts of a model file.

    It refuses now whatever `unpack` would refuse later, when the training file may be gone.
    """
    text = description.model_dump_json(indent=1).encode()
    if len(text) > MAX_DESCRIPTION_BYTES:
        longest = max(description.columns, key=lambda column: sum(map(len, column.categories or ())))
        raise AdlabError(f"{longest.name} has too much text for a model file. Ignore this column, and save again.")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("model.json", text)
        archive.writestr("rows.f64", cells.tobytes())
        for name, content in members.items():
            archive.writestr(name, content)
    if buffer.tell() > limits.MAX_BYTES or max([cells.nbytes, *map(len, members.values())]) > limits.MAX_EXPANDED_BYTES:
        raise AdlabError("The training rows are too many for a model file. Lower the split's training share.")
    unpack(buffer.getvalue())
    return buffer.getvalue()


def _unpacked(raw: bytes) -> Unpacked:
    archive = zipfile.ZipFile(io.BytesIO(raw))
    text_size, cells_size = (archive.getinfo(name).file_size for name in ("model.json", "rows.f64"))
    if text_size > MAX_DESCRIPTION_BYTES or cells_size > limits.MAX_EXPANDED_BYTES:
        raise AdlabError("This model file unpacks to more than adlab ever writes, so it was not opened.")
    fields = dict(json.loads(archive.open("model.json").read(text_size)))
    if (version := fields["version"]) not in range(1, VERSION + 1):
        raise AdlabError(f"This model file has version {version}; this adlab reads up to {VERSION}. Update adlab.")
    description = Description.parse(fields | {"experiment": Experiment.parse(fields["experiment"])})
    cells = np.frombuffer(archive.open("rows.f64").read(cells_size), "<f8")
    by_column = cells.reshape(len(description.columns), description.rows)
    data = _training_rows(description, by_column, hashlib.sha256(raw).hexdigest())
    if not DETECTORS[description.experiment.detector.key].needs_series:
        return Unpacked(description, data, None)
    scores = by_column[[column.role for column in description.columns].index("score")]
    patterns = archive.open(learnt.MEMBER).read(limits.MAX_EXPANDED_BYTES)
    return Unpacked(description, data, learnt.loads(patterns, data, scores, description.history))


def _training_rows(description: Description, cells: Floats, digest: str) -> Dataset:
    """Rebuilds the dataset from the cells of a model file.

    It gets the model file's own digest, so that it is never mistaken for the original data file.
    """
    decoded = [(column.role, _decoded(column, its)) for column, its in zip(description.columns, cells, strict=True)]
    features = pd.concat([series for role, series in decoded if role == "feature"], axis=1, verify_integrity=True)
    others, file = dict(decoded), description.experiment.file
    if not others["label"].isin([ANOMALY, NORMAL, UNKNOWN]).all():
        raise AdlabError(DAMAGED)
    zone = next((column.zone for column in description.columns if column.role == "time"), None)
    ignored = [series for role, series in decoded if role == "ignored"]
    return Dataset(
        description.title,
        pd.concat([features, *ignored], axis=1, verify_integrity=True),
        features,
        others["label"].to_numpy(np.int8),
        time=stored_times.as_times(others["time"], zone, others.get("ahead")) if "time" in others else None,
        group=others.get("group"),
        ignored=tuple(str(series.name) for series in ignored),
        kinds=description.kinds,
        knowledge=description.experiment.knowledge,
        left_out=others["left_out"].to_numpy(bool) if "left_out" in others else None,
        marked=others["marked"].to_numpy(np.int8) if "marked" in others else None,
        healthy=others["healthy"].to_numpy(bool) if "healthy" in others else None,
        runs=others.get("runs"),
        parts=np.where(np.arange(len(features)) < description.history, VALIDATION, TRAIN),
        source=file.but(digest=digest) if file else Source(name=description.title, digest=digest),
    )


def is_model_file(name: str, raw: bytes) -> bool:
    """Tells whether this is a model file, by its ending or, if it was renamed, by the first file in the zip."""
    return name.lower().endswith(SUFFIX) or (raw.startswith(b"PK") and raw[30:40] == b"model.json")


def unpack(raw: bytes) -> Unpacked:
    limits.check_size(len(raw))
    try:
        return _unpacked(raw)
    except (zipfile.BadZipFile, zlib.error, *_DAMAGE) as error:
        raise AdlabError(DAMAGED) from error
