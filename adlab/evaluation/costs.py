"""What a threshold means for a team's day, per 1,000 rows."""

from dataclasses import dataclass

from pydantic import Field

from adlab.core.arrays import Floats
from adlab.core.frozen import Frozen


class Costs(Frozen):
    miss: float = Field(default=10.0, ge=0, le=1e12)
    false_alarm: float = Field(default=1.0, ge=0, le=1e12)
    capacity: float = Field(default=50.0, ge=0, le=1000, description="Alerts that can be reviewed per 1,000 rows.")
    prevalence: float | None = Field(
        default=None, gt=0, lt=1, description="Expected in real use; None means as in the data."
    )


@dataclass(frozen=True)
class Workload:
    alerts: Floats
    false_alarms: Floats
    misses: Floats
    cost: Floats


def workload(recall: Floats, false_alarm_rate: Floats, observed_prevalence: float, costs: Costs) -> Workload:
    anomalies = 1000 * (costs.prevalence or observed_prevalence)
    false_alarms, misses = (1000 - anomalies) * false_alarm_rate, anomalies * (1 - recall)
    cost = misses * costs.miss + false_alarms * costs.false_alarm
    return Workload(anomalies * recall + false_alarms, false_alarms, misses, cost)
