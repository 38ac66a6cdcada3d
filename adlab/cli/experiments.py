"""adlab run, and adlab score."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from adlab.cli.checks import check_outputs, matches
from adlab.cli.options import (
    Anomaly,
    AsJson,
    BlankIsNormal,
    Decimal,
    Encoding,
    Header,
    Ignore,
    KeepNa,
    Label,
    Match,
    Missing,
    MissingIn,
    Separator,
    Sheet,
    Time,
    Timezone,
    codes_by_column,
    file_option,
    reading_choices,
    several_option,
    text_option,
)
from adlab.cli.terminal import progress_bar
from adlab.core.errors import AdlabError
from adlab.core.files import write_file


def run(
    given: Annotated[
        list[str] | None, Argument(help="A dataset's key, a file, or several runs of one machine.", metavar="[DATA]...")
    ] = None,
    preset: Annotated[str | None, text_option("auto, chapter or recommended.", "KEY")] = None,
    detector: Annotated[str | None, text_option("Such as knn or knn:neighbours=10. See: adlab list", "KEY")] = None,
    steps: Annotated[str | None, text_option("Preprocessing steps in order, or none.", "KEY,...")] = None,
    split: Annotated[str | None, text_option("How rows are divided.", "KEY")] = None,
    rule: Annotated[str | None, text_option("How the threshold is set, such as manual:value=1e-18.", "KEY")] = None,
    seed: int | None = None,
    within: Annotated[
        list[str] | None, several_option("Measure each number against its own card or machine.", "COLUMN")
    ] = None,
    time: Time = None,
    timezone: Timezone = None,
    gap: Annotated[int | None, text_option("In a series, the longest gap inside one event, in rows.", "ROWS")] = None,
    lasts: Annotated[int | None, text_option("In a series, flag only what has lasted this long.", "ROWS")] = None,
    column: Annotated[
        list[str] | None, several_option("A new feature, such as “Power = Torque * Speed”.", "FORMULA")
    ] = None,
    where: Annotated[str | None, text_option("Only rows that meet this train and are judged.", "CONDITION")] = None,
    leave_out: Annotated[list[str] | None, several_option("Rows that meet this are left out.", "CONDITION")] = None,
    only_high: Annotated[list[str] | None, several_option("A column whose low values are harmless.", "COLUMN")] = None,
    only_low: Annotated[list[str] | None, several_option("A column whose high values are harmless.", "COLUMN")] = None,
    cause: Annotated[
        list[str] | None, several_option("A 0/1 column that names a cause of anomalies.", "COLUMN")
    ] = None,
    stretch: Annotated[
        list[str] | None,
        several_option("“healthy from START to END”, or ignore or fault. It may end “in SERIES”.", "TEXT"),
    ] = None,
    incidents: Annotated[Path | None, file_option("A table of start and end times, which were faults.")] = None,
    flag_when: Annotated[str | None, text_option("A rule that is the detector, such as “TSH above 6”.", "RULE")] = None,
    scores: Annotated[
        str | None, text_option("A column of your own model's scores, as the detector.", "COLUMN")
    ] = None,
    scores_side: Annotated[str | None, text_option("Which of these scores are anomalous.", "high|low")] = None,
    note: Annotated[str | None, text_option("Your own words, for the first page of the report.", "TEXT")] = None,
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
    against: Annotated[str, text_option("Your own rule to compare with, such as “TSH above 6”.", "TEXT")] = "",
    experiment: Annotated[Path | None, file_option("Start from this saved experiment.")] = None,
    save: Annotated[Path | None, file_option("Save the experiment as JSON.")] = None,
    model: Annotated[Path | None, file_option("Save a model for “adlab score”. It holds the training rows.")] = None,
    apply: Annotated[Path | None, file_option("Score this new file with the fitted steps and threshold.")] = None,
    match: Match = None,
    out: Annotated[Path | None, file_option("Write the scored rows, as .csv, .xlsx or .parquet.")] = None,
    report: Annotated[Path | None, file_option("Write an HTML report with a live threshold.")] = None,
    script: Annotated[Path | None, file_option("Write a Python script that reproduces the result.")] = None,
    sql: Annotated[
        Path | None, file_option("Write a query that flags the same rows, for a rule or a Gaussian.")
    ] = None,
    dialect: Annotated[
        str | None, text_option("For --sql: sqlite, postgresql, duckdb, bigquery or sqlserver.", "KEY")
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
    from adlab.new_data.model_file import HOLDS_ROWS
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
    layout |= {"missing_in": codes_by_column(missing_in), "blank_is_normal": blank_is_normal}
    reading = reading_choices(ignore, separator, label=label, anomaly=anomaly, missing_codes=missing, **layout)
    reading |= reading_choices(None, None, time=time, timezone=timezone)
    recipe: dict[str, Any] = {"preset": preset, "detector": detector, "steps": steps, "split": split, "rule": rule}
    recipe |= {"columns": column, "where": where, "leave_out": leave_out, "causes": cause, "stretches": stretch}
    recipe |= {"only_high": only_high, "only_low": only_low, "flag_when": flag_when, "note": note}
    recipe |= {"incidents": incidents, "lasts": lasts, "scores": scores, "scores_side": scores_side}
    with progress_bar("Running"):
        start = saved.loads(file_bytes(experiment)) if experiment else None
        only_new = _only_in_new_file(data, start, reading) if apply and anomaly else []
        if only_new:
            reading["anomaly"] = [value for value in reading["anomaly"] if value not in only_new] or None
        dataset = api.dataset_for(data, start, api.with_score_role(reading, data, scores), within)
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
    out: Annotated[Path | None, file_option("Write the scored rows, as .csv, .xlsx or .parquet.")] = None,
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
    layout |= {"missing_in": codes_by_column(missing_in), "blank_is_normal": blank_is_normal}
    reading = reading_choices(None, separator, label=label, anomaly=anomaly, missing_codes=missing, **layout)
    with progress_bar("Scoring"):
        rows = api.score(model, data, match=matches(match), **reading)
    summary, sentences = rows.attrs["summary"], rows.attrs["sentences"]
    if out:
        api.save_rows(rows, out)
        sentences += (notes := notes_on_saving(rows, out))
        summary["notes"] += notes
    print(json.dumps(summary, indent=2, allow_nan=False) if as_json else "\n".join(sentences))
