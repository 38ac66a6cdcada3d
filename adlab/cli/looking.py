"""adlab inspect, and adlab list."""

import json
from pathlib import Path
from typing import Any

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
    Missing,
    MissingIn,
    Separator,
    Sheet,
    Time,
    Timezone,
    codes_by_column,
    reading_choices,
)
from adlab.core.wording import count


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
    layout |= {"missing_in": codes_by_column(missing_in), "blank_is_normal": blank_is_normal}
    reading = reading_choices(ignore, separator, label=label, anomaly=anomaly, missing_codes=missing, **layout)
    reading |= reading_choices(None, None, time=time, timezone=timezone)
    summary = api.read_table(file, api.reading_of(**reading)).summary()
    if as_json:
        print(json.dumps(summary, indent=2, allow_nan=False))
        return
    labels = "no labels" if summary["anomalies"] is None else f"{summary['anomalies']:,} of them anomalies"
    print(
        f"{count(summary['rows'], 'row')}, {labels}.",
        *(f"{key}: {value!r}" for key, value in summary["reading"].items()),
    )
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
