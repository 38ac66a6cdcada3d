"""A time column as numbers for a model file. As text, the stamps of a long log would not fit in it."""

import pandas as pd

from adlab.core.errors import AdlabError
from adlab.reading.choices import time_zones
from adlab.reading.stamps import from_microseconds, with_offsets
from adlab.series.rows import PlacedRows

NO_ZONE, OFFSETS = "no zone", "offsets"


def as_numbers(rows: PlacedRows) -> tuple[pd.Series, str | None, pd.Series | None]:
    """Returns the times as microseconds since 1970, their zone, and for `OFFSETS` the minutes ahead of UTC.

    Times that are not dates stay plain numbers, and their zone is None.
    """
    assert rows.moments is not None
    moments = rows.moments
    if moments.dtype.kind != "M":
        return moments, None, None
    in_utc = moments if moments.dt.tz is None else moments.dt.tz_convert(None)
    numbers = ((in_utc - pd.Timestamp("1970-01-01")) // pd.Timedelta(microseconds=1)).astype(float)
    if str(moments.dt.tz).lower() in time_zones():
        return numbers, str(moments.dt.tz), None
    # A zone without a name, such as UTC+05:30, is saved as offsets.
    clock = rows.clock if moments.dt.tz is None else moments.dt.tz_localize(None)
    ahead = (clock - in_utc) / pd.Timedelta(minutes=1)
    return (numbers, OFFSETS, ahead) if ahead.any() else (numbers, NO_ZONE, None)


def as_times(numbers: pd.Series, zone: str | None, ahead: pd.Series | None) -> pd.Series:
    if zone is None:
        return numbers
    moments = from_microseconds(numbers)
    if zone == NO_ZONE:
        return moments
    if zone == OFFSETS and ahead is not None:
        return with_offsets(moments + pd.to_timedelta(ahead, unit="min"), ahead).rename(numbers.name)
    if zone.lower() not in time_zones():
        raise AdlabError(f"This model uses the time zone “{zone}”, which this computer does not know.")
    return moments.dt.tz_localize("UTC").dt.tz_convert(time_zones()[zone.lower()])
