"""adlab run, score, inspect and list."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from adlab.cli.checks import check_outputs, matches
from adlab.cli.terminal import progress_bar
from adlab.core.errors import AdlabError
from adlab.core.files import write_file


def _text(about: str, metavar: str) -> Any:
    return Option(help=about, metavar=metavar)


def _several(about: str, metavar: str) -> Any:
    return _text(f"{about} Repeat for several.", metavar)


def _file(about: str) -> Any:
    return Option(help=about, metavar="FILE", dir_okay=False)


AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Label = Annotated[str | None, _text("The label column, by name or, without a header, by number from 1.", "COLUMN")]
Anomaly = Annotated[list[str] | None, _text("A label value that marks an anomaly. Repeat for several.", "VALUE")]
Ignore = Annotated[list[str] | None, _text("A column that is not a feature. Repeat for several.", "COLUMN")]
Missing = Annotated[list[float] | None, _text("A number that stands for a missing value.", "CODE")]
MissingIn = Annotated[list[str] | None, _several("A missing code of one column, such as Visitors=-1.", "COLUMN=CODE")]
BlankIsNormal = Annotated[bool | None, Option("--blank-is-normal", help="A row whose label is blank is normal.")]
Sheet = Annotated[str | None, _text("The Excel sheet.", "NAME")]
Header = Annotated[int | None, _text("The header's row, from 1; 0 if there is none.", "ROW")]
Separator = Annotated[str | None, _text("One of , ; | tab space.", "MARK")]
Decimal = Annotated[str | None, _text("The decimal mark: . or ,", "MARK")]
Encoding = Annotated[str | None, _text("Such as utf_8, utf_16 or cp1252.", "NAME")]
Time = Annotated[str | None, _text("The column that holds each row's time.", "COLUMN")]
Timezone = Annotated[str | None, _text("The zone whose clock the routine follows, such as Europe/Berlin.", "ZONE")]
Match = Annotated[list[str] | None, _several("A column that the new file has under another name.", "OLD=NEW")]
KeepNa = Annotated[bool | None, Option("--keep-na", help="Among text categories, read NA as a value.")]


def _codes_by_column(pairs: list[str] | None) -> dict[str, list[str]] | None:
    codes: dict[str, list[str]] = {}
    for pair in pairs or ():
        column, _, code = pair.rpartition("=")
        if not column:
            raise AdlabError(f"--missing-in needs a column and a code, such as Visitors=-1, but got “{pair}”.")
        codes.setdefault(column, []).append(code.strip())
    return codes or None


def _reading(ignore: list[str] | None, separator: str | None, **choices: Any) -> dict[str, Any]:
    choices["roles"] = dict.fromkeys(ignore, "ignored") if ignore else None
    choices["separator"] = {"tab": "\t", "space": " "}.get(separator or "", separator)
    return {name: value for name, value in choices.items() if value is not None}


def run(
    given: Annotated[
        list[str] | None, Argument(help="A dataset's key, a file, or several runs of one machine.", metavar="[DATA]...")
    ] = None,
    preset: Annotated[str | None, _text("auto, chapter or recommended.", "KEY")] = None,
    detector: Annotated[str | None, _text("Such as knn or knn:neighbours=10. See: adlab list", "KEY")] = None,
    steps: Annotated[str | None, _text("Preprocessing steps in order, or none.", "KEY,...")] = None,
    split: Annotated[str | None, _text("How rows are divided.", "KEY")] = None,
    rule: Annotated[str | None, _text("How the threshold is set, such as manual:value=1e-18.", "KEY")] = None,
    seed: int | None = None,
    within: Annotated[
        list[str] | None, _several("Measure each number against its own card or machine.", "COLUMN")
    ] = None,
    time: Time = None,
    timezone: Timezone = None,
    gap: Annotated[int | None, _text("In a series, the longest gap inside one event, in rows.", "ROWS")] = None,
    lasts: Annotated[int | None, _text("In a series, flag only what has lasted this long.", "ROWS")] = None,
    column: Annotated[list[str] | None, _several("A new feature, such as “Power = Torque * Speed”.", "FORMULA")] = None,
    where: Annotated[str | None, _text("Only rows that meet this train and are judged.", "CONDITION")] = None,
    leave_out: Annotated[list[str] | None, _several("Rows that meet this are left out.", "CONDITION")] = None,
    only_high: Annotated[list[str] | None, _several("A column whose low values are harmless.", "COLUMN")] = None,
    only_low: Annotated[list[str] | None, _several("A column whose high values are harmless.", "COLUMN")] = None,
    cause: Annotated[list[str] | None, _several("A 0/1 column that names a cause of anomalies.", "COLUMN")] = None,
    stretch: Annotated[
        list[str] | None, _several("“healthy from START to END”, or ignore or fault. It may end “in SERIES”.", "TEXT")
    ] = None,
    incidents: Annotated[Path | None, _file("A table of start and end times, which were faults.")] = None,
    flag_when: Annotated[str | None, _text("A rule that is the detector, such as “TSH above 6”.", "RULE")] = None,
    note: Annotated[str | None, _text("Your own words, for the first page of the report.", "TEXT")] = None,
    label: Label = None,
    anomaly: Anomaly = None,
    ignore: Ignore = None,
    missing: Missing = None,
    missing_in: MissingIn = None,
    blank_is_normal: BlankIsNormal = None,
    sheet: Sheet = None,
    header: Header = None,
    separator: Separator = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    keep_na: KeepNa = None,
    against: Annotated[str, _text("Your own rule to compare with, such as “TSH above 6”.", "TEXT")] = "",
    experiment: Annotated[Path | None, _file("Start from this saved experiment.")] = None,
    save: Annotated[Path | None, _file("Save the experiment as JSON.")] = None,
    model: Annotated[Path | None, _file("Save a model for “adlab score”. It holds the training rows.")] = None,
    apply: Annotated[Path | None, _file("Score this new file with the fitted steps and threshold.")] = None,
    match: Match = None,
    out: Annotated[Path | None, _file("Write the scored rows, as .csv, .xlsx or .parquet.")] = None,
    report: Annotated[Path | None, _file("Write an HTML report with a live threshold.")] = None,
    script: Annotated[Path | None, _file("Write a Python script that reproduces the result.")] = None,
    sql: Annotated[Path | None, _file("Write a query that flags the same rows, for a rule or a Gaussian.")] = None,
    dialect: Annotated[
        str | None, _text("For --sql: sqlite, postgresql, duckdb, bigquery or sqlserver.", "KEY")
    ] = None,
    link: Annotated[bool, Option("--link", help="Print a link that opens the experiment in the dashboard.")] = False,
    as_json: AsJson = False,
) -> None:
    """Run one experiment."""
    from functools import partial
    from urllib.parse import urlencode

    from adlab import api
    from adlab.api.loading import read_table
    from adlab.datasets.own import file_bytes
    from adlab.experiment.by_run import titled_runs
    from adlab.experiment.in_time import event_figures
    from adlab.new_data.expected import check_columns, training_of
    from adlab.new_data.figures import label_of
    from adlab.new_data.model import HOLDS_ROWS
    from adlab.sharing import saved
    from adlab.sharing.link import to_query
    from adlab.sharing.script import script as script_of
    from adlab.sharing.sql.dialects import USUAL_DIALECT, dialect_named
    from adlab.sharing.writing import check_fits, notes_on_saving

    data = given[0] if given and len(given) == 1 else given or None
    check_outputs(
        [out, save, model, report, script, sql], inputs=[*map(Path, given or []), apply, experiment, incidents]
    )
    if dialect and not sql:
        raise AdlabError("--dialect is for the query. Name its file with --sql.")
    if match and not apply:
        raise AdlabError("--match is for the new file. Name that file with --apply.")
    database = dialect_named(dialect or USUAL_DIALECT)
    layout: dict[str, Any] = {
        "sheet": sheet,
        "header": header,
        "decimal": decimal,
        "encoding": encoding,
        "keep_na": keep_na,
    }
    layout |= {"missing_in": _codes_by_column(missing_in), "blank_is_normal": blank_is_normal}
    reading = _reading(ignore, separator, label=label, anomaly=anomaly, missing_codes=missing, **layout)
    reading |= _reading(None, None, time=time, timezone=timezone)
    recipe: dict[str, Any] = {"preset": preset, "detector": detector, "steps": steps, "split": split, "rule": rule}
    recipe |= {"columns": column, "where": where, "leave_out": leave_out, "causes": cause, "stretches": stretch}
    recipe |= {"only_high": only_high, "only_low": only_low, "flag_when": flag_when, "note": note}
    recipe |= {"incidents": incidents, "lasts": lasts}
    with progress_bar("Running"):
        start = saved.loads(file_bytes(experiment)) if experiment else None
        only_new = _only_in_new_file(data, start, reading) if apply and anomaly else []
        if only_new:
            reading["anomaly"] = [value for value in reading["anomaly"] if value not in only_new] or None
        dataset = api.dataset_for(data, start, reading, within)
        decided: dict[str, Any] = {"anomaly": [*label_of(dataset)[1], *only_new]} if only_new else {}
        if apply:
            decided["match"] = matches(match)
            causes = [*(cause or []), *(start.knowledge.causes if start else [])]
            check_columns(training_of(dataset, decided["match"]).without(causes), partial(read_table, apply), {})
        else:
            check_fits(out, len(dataset))
        result = api.run(dataset, seed=seed, within=within, gap=gap, experiment=start, **recipe)
        query = api.sql(result, database.title) if sql else ""  # a refusal must come before any file is written
        summary, rows = result.summary(against), api.scored_rows(result, apply, **decided) if out or apply else None
    lines = [
        f"{result.data.title}: {result.data.size}.",
        *result.in_words(),
        summary["verdict"],
        *(f"Note: {note}" for note in result.all_notes()),
    ]
    if result.data.runs is not None:
        lines.append(titled_runs(result).to_string(index=False))
    if result.is_series:
        events = api.events(result)
        summary["gaps"] = result.data.gaps.in_order
        summary["events"] = events.to_dict("records")
        figures = event_figures(result.fit, result.experiment.gap)
        summary["alarms"] = figures.summary(result.line.score)
        lines.append(f"Events: {len(events):,}. {figures.about_incidents(result.line.score)}".strip())
        lines += [
            f"  {each.start} to {each.end}: {each.reason}" for each in events.nlargest(5, "peak_score").itertuples()
        ]
    if apply and rows is not None:
        summary["applied"] = rows.attrs["summary"]
        answer, *details = rows.attrs["sentences"]
        lines += [f"{apply.name}: {answer}", *details]
    if out and rows is not None:
        api.save_rows(rows, out)
        lines += (notes := notes_on_saving(rows, out))
        summary["notes"] += notes
    for path, write in ((save, saved.dumps), (script, script_of), (report, lambda _: api.report(result, against))):
        if path:
            write_file(path, write(result.experiment))
    if sql:
        write_file(sql, query)
        lines.append(database.testing)
    if model:
        api.save_model(result, model)
        lines.append(HOLDS_ROWS)
        summary["notes"].append(HOLDS_ROWS)
    if link:
        summary["link"] = f"http://localhost:8501/?{urlencode(to_query(result.experiment))}"
        lines.append(summary["link"])
    print(json.dumps(summary, indent=2, allow_nan=False) if as_json else "\n".join(lines))


def _only_in_new_file(data: str | list[str] | None, start: Any, reading: dict[str, Any]) -> list[str]:
    """The values of --anomaly that the training file's label does not have. They are meant for the file of --apply."""
    from adlab import api
    from adlab.new_data.figures import label_of
    from adlab.reading.labels import canonical

    label, anomalies, normals = label_of(api.dataset_for(data, start, reading | {"anomaly": None}))
    return [value for value in reading["anomaly"] if label and canonical(value) not in anomalies + normals]


def score(
    model: Annotated[Path, Argument(help="A file that “adlab run --model” saved.")],
    data: Annotated[Path, Argument(help="The file of new rows.")],
    out: Annotated[Path | None, _file("Write the scored rows, as .csv, .xlsx or .parquet.")] = None,
    match: Match = None,
    label: Label = None,
    anomaly: Anomaly = None,
    missing: Missing = None,
    missing_in: MissingIn = None,
    blank_is_normal: BlankIsNormal = None,
    sheet: Sheet = None,
    header: Header = None,
    separator: Separator = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Score new rows with a saved model."""
    from adlab import api
    from adlab.sharing.writing import notes_on_saving

    check_outputs([out], inputs=[model, data])
    layout: dict[str, Any] = {"sheet": sheet, "header": header, "decimal": decimal, "encoding": encoding}
    layout |= {"missing_in": _codes_by_column(missing_in), "blank_is_normal": blank_is_normal}
    reading = _reading(None, separator, label=label, anomaly=anomaly, missing_codes=missing, **layout)
    with progress_bar("Scoring"):
        rows = api.score(model, data, match=matches(match), **reading)
    summary, sentences = rows.attrs["summary"], rows.attrs["sentences"]
    if out:
        api.save_rows(rows, out)
        sentences += (notes := notes_on_saving(rows, out))
        summary["notes"] += notes
    print(json.dumps(summary, indent=2, allow_nan=False) if as_json else "\n".join(sentences))


def inspect(
    file: Path,
    label: Label = None,
    anomaly: Anomaly = None,
    ignore: Ignore = None,
    missing: Missing = None,
    missing_in: MissingIn = None,
    blank_is_normal: BlankIsNormal = None,
    sheet: Sheet = None,
    header: Header = None,
    separator: Separator = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    keep_na: KeepNa = None,
    time: Time = None,
    timezone: Timezone = None,
    as_json: AsJson = False,
) -> None:
    """Show how a file is read."""
    import pandas as pd

    from adlab import api

    layout: dict[str, Any] = {
        "sheet": sheet,
        "header": header,
        "decimal": decimal,
        "encoding": encoding,
        "keep_na": keep_na,
    }
    layout |= {"missing_in": _codes_by_column(missing_in), "blank_is_normal": blank_is_normal}
    reading = _reading(ignore, separator, label=label, anomaly=anomaly, missing_codes=missing, **layout)
    reading |= _reading(None, None, time=time, timezone=timezone)
    summary = api.read_table(file, api.reading_of(**reading)).summary()
    if as_json:
        print(json.dumps(summary, indent=2, allow_nan=False))
        return
    labels = "no labels" if summary["anomalies"] is None else f"{summary['anomalies']:,} of them anomalies"
    print(f"{summary['rows']:,} rows, {labels}.", *(f"{key}: {value!r}" for key, value in summary["reading"].items()))
    print(pd.DataFrame(summary["columns"]).to_string(index=False, na_rep=""), *summary["notes"], sep="\n")


def list_keys() -> None:
    """List every dataset, preset, split, step, detector and threshold method, with its parameters."""
    from adlab.choosing.building import PRESETS
    from adlab.datasets import DATASETS
    from adlab.detectors import DETECTORS
    from adlab.evaluation.rules import RULES
    from adlab.experiment.splits import SPLITS
    from adlab.experiment.value import choose
    from adlab.preprocessing import STEPS

    catalogues: list[Any] = [DATASETS, PRESETS, SPLITS, STEPS, DETECTORS, RULES]
    for catalogue in catalogues:
        print(f"{catalogue.noun.capitalize()}s")
        for entry in catalogue:
            if entry.available or catalogue is DETECTORS:
                print(
                    f"  {choose(catalogue, entry.key)}\n      "
                    f"{entry.summary}{'' if entry.available else ' Needs the extra “deep”.'}"
                )
