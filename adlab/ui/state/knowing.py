"""What happens when the visitor tells adlab something about the data."""

from functools import partial

from adlab.choosing.changes import with_rule
from adlab.choosing.telling import effect, told
from adlab.core.errors import AdlabError
from adlab.datasets.incidents import with_incidents
from adlab.datasets.knowledge import Knowledge, Side, StretchKind, statements, with_item
from adlab.datasets.stretches import healthy_note, stretch_between
from adlab.experiment.evaluate import evaluate
from adlab.reading.table import read
from adlab.ui.state import choosing, current, wording
from adlab.ui.state.messages import tell
from adlab.ui.state.uploads import Upload


def tell_adlab(knowledge: Knowledge, *first: str) -> None:
    """Uses this knowledge in place of the current one, and says what that did, after the `first` sentences."""
    old = current.experiment()
    data = current.uninformed_data_of(old)
    before = evaluate(old, data)
    new = told(old, data, knowledge)
    after = evaluate(new, data)
    if before.ok and not after.ok:
        raise AdlabError(after.message)
    if before.ok:
        words = wording.words()
        learnt, learns = healthy_note(before.result.data, words), healthy_note(after.result.data, words)
        tell(
            *first,
            "" if learns == learnt else learns,
            effect(before.result, after.result, words),
            "Your browser's Back button undoes this.",
        )
    choosing.put_rescored(new)


def state_item(field: str, item: str, in_place_of: str = "") -> None:
    if not (item.strip() or in_place_of):
        raise AdlabError("The field is empty. Type into it, or click the name of a column.")
    tell_adlab(with_item(current.experiment().knowledge, field, item.strip(), in_place_of))


def call_harmless(column: str, harmless_side: Side) -> None:
    state_item("only_high" if harmless_side == "low" else "only_low", column)


def name_causes(columns: list[str]) -> None:
    tell_adlab(current.experiment().knowledge.but(causes=columns))


def mark_stretch(kind: StretchKind, first_row: int, last_row: int) -> None:
    """Marks the time between two rows of one series as a stretch of this kind. The rows count from 0."""
    stretch, known = stretch_between(kind, first_row, last_row, current.dataset()), current.experiment().knowledge
    tell_adlab(known.but(stretches=[*known.stretches, stretch]), statements(Knowledge(stretches=(stretch,)))[0].text)


def receive_incidents(upload: Upload) -> None:
    """Adds the incidents in an uploaded table to the experiment. Their times are kept, but the file is not."""
    read_file = partial(read, upload.raw, upload.name)
    tell_adlab(*with_incidents(current.experiment().knowledge, read_file, current.dataset()))


def use_rule(text: str) -> None:
    old = current.experiment()
    current.put(with_rule(old, current.dataset(), text, old.counts_all_rows))
