"""What is usual for an hour of the day and a day of the week."""

import pandas as pd

from adlab.core.arrays import Floats

FEWEST_DAYS, DAYS_FOR_WEEKENDS, DAYS_FOR_WEEKDAYS = 3, 21, 42


class Season:
    """Learns each signal's usual value for each hour of the day, which is its median in the training rows.

    With enough weeks of data, weekends get their own medians. With still more, each day of the week does.
    """

    def __init__(self, numbers: pd.DataFrame, clock: pd.Series) -> None:
        self.days = (clock.max() - clock.min()) / pd.Timedelta(days=1)
        self._has_hours = clock.dt.hour.nunique() > 1
        self._overall, self._medians = numbers.median(), numbers.groupby(self._slots(clock)).median()

    @property
    def is_known(self) -> bool:
        return self.days >= (FEWEST_DAYS if self._has_hours else DAYS_FOR_WEEKENDS)

    def usual(self, name: str, clock: pd.Series) -> Floats:
        return self._slots(clock).map(self._medians[name]).fillna(self._overall[name]).to_numpy(float)

    def in_words(self, moment: pd.Timestamp) -> str:
        """Describes a time, such as “on Tuesday at 09:00”. It names the day only if the usual value depends on it."""
        day = f"on {moment.day_name()}" if self.days >= DAYS_FOR_WEEKENDS else ""
        return f"{day} at {moment:%H:%M}".strip() if self._has_hours else day

    def _slots(self, clock: pd.Series) -> pd.Series:
        if self.days >= DAYS_FOR_WEEKDAYS:
            return clock.dt.hour + 24 * clock.dt.day_of_week
        return clock.dt.hour + 24 * ((clock.dt.day_of_week >= 5) & (self.days >= DAYS_FOR_WEEKENDS))
