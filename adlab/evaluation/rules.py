"""The catalogue of threshold methods."""

from dataclasses import dataclass

from adlab.core.catalogue import Catalogue, Entry, Param
from adlab.evaluation import thresholds
from adlab.evaluation.following import follow_marks
from adlab.evaluation.thresholds import Evidence, Threshold

FOLLOW_MARKS, CLEARLY_ODD = "follow-marks", "clearly-odd"


@dataclass(frozen=True)
class ThresholdMethod(Entry[Threshold]):
    purpose: str = ""  # completes the sentence “Set it …”
    needs_labels: bool = False
    needs_density: bool = False
    needs_limit: bool = False
    needs_dates: bool = False
    makes_promise: bool = False  # on false alarms, from the labelled normal rows
    has_fixed_values: bool = False  # then it means nothing once the scores have another scale

    @property
    def in_the_list(self) -> dict[str, str]:
        """The title and the help in the list of methods. The title is in plain words, and the help has the name."""
        return {"title": self.purpose, "help": f"{self.title}: {self.summary}"}

    def why_unusable(self, evidence: Evidence) -> str:
        if self.needs_labels and not (evidence.sweep.anomalies and evidence.sweep.normals):
            return f"“{self.title}” needs labelled anomalies and normal rows among the validation rows."
        if self.needs_density and not evidence.scale.density:
            return f"“{self.title}” tries values of ε, which only the Gaussian detectors have."
        if self.needs_limit and evidence.scale.limit is None:
            return f"“{self.title}” needs the detector “Patterns in time”, whose scores mean the same on any data."
        if self.needs_dates and not evidence.alarms:
            return f"“{self.title}” needs a series with dates."
        return ""


RULES = Catalogue(
    "rule",
    ThresholdMethod(
        "manual",
        "By hand",
        "Drag the handle, or type a threshold.",
        thresholds.manual,
        (Param("value", "Threshold", "0.5"),),
        has_fixed_values=True,
        purpose="by hand",
    ),
    ThresholdMethod(
        "chapter-sweep",
        "Chapter's sweep",
        "Tries 200 values of ε from 0.001 to 0.996 and keeps the one with the fewest validation errors.",
        thresholds.chapter_sweep,
        needs_labels=True,
        needs_density=True,
        has_fixed_values=True,
        purpose="as the textbook does",
    ),
    ThresholdMethod(
        "fewest-errors",
        "Fewest errors",
        "Makes the fewest errors, counting both misses and false alarms.",
        thresholds.fewest_errors,
        needs_labels=True,
        purpose="for the fewest mistakes",
    ),
    ThresholdMethod(
        "best-f1",
        "Best F1",
        "Gives the best balance of precision and recall.",
        thresholds.best_f1,
        needs_labels=True,
        purpose="for the best balance",
    ),
    ThresholdMethod(
        "target-precision",
        "Target precision",
        "Catches as many anomalies as it can, while at least this share of the alerts is real.",
        thresholds.target_precision,
        (Param("target", "Precision", 0.9, 0.01, 1.0),),
        needs_labels=True,
        purpose="so that most alerts are real",
    ),
    ThresholdMethod(
        "target-recall",
        "Target recall",
        "Catches this share of the anomalies with as few alerts as possible.",
        thresholds.target_recall,
        (Param("target", "Recall", 0.9, 0.01, 1.0),),
        needs_labels=True,
        purpose="to catch most anomalies",
    ),
    ThresholdMethod(
        "false-alarm-rate",
        "False alarms",
        "Promises that at most this share of new normal rows is flagged. It needs labelled normal rows.",
        thresholds.false_alarm_rate,
        (Param("rate", "Rate", 0.01, 1e-6, 0.5), Param("confidence", "Confidence", 0.95, 0.5, 0.9999)),
        makes_promise=True,
        purpose="for few false alarms",
    ),
    ThresholdMethod(
        "contamination",
        "Contamination",
        "Flags this share of the training rows. It needs no labels.",
        thresholds.contamination,
        (Param("share", "Contamination", 0.05, 0.0, 1.0),),
        purpose="to flag a fixed share",
    ),
    ThresholdMethod(
        CLEARLY_ODD,
        "Clearly odd",
        "Flags the rows that are clearly odd, which may be none, and at most this share of the training rows.",
        thresholds.clearly_odd,
        (Param("share", "Largest share of rows", 0.1, 0.0, 1.0),),
        needs_limit=True,
        has_fixed_values=True,
        purpose="for what is clearly odd",
    ),
    ThresholdMethod(
        FOLLOW_MARKS,
        "Follow my marks",
        "Begins with this share of the training rows, and moves as little as it can to agree with the marked rows.",
        follow_marks,
        (Param("share", "Share to begin with", 0.01, 0.0, 1.0),),
        purpose="to follow my marks",
    ),
    ThresholdMethod(
        "alert-budget",
        "Alert budget",
        "Flags at most this many of the tuning rows. It needs no labels.",
        thresholds.alert_budget,
        (Param("alerts", "Alerts", 20, 0, 2_000_000),),
        purpose="for a number of alerts",
    ),
    ThresholdMethod(
        "alarms-per-week",
        "Alarms a week",
        "Gives at most this many events a week, and often fewer. It needs a series with dates, and no labels.",
        thresholds.alarms_per_week,
        (Param("alarms", "Alarms a week", 2.0, 0.0, 1e6),),
        needs_dates=True,
        purpose="for a few alarms a week",
    ),
    ThresholdMethod(
        "robust-z",
        "Far from the median",
        "Flags scores this many robust standard deviations above the training median. It needs no labels.",
        thresholds.robust_z,
        (Param("deviations", "Deviations", 3.5, 0.0, 1000.0),),
        purpose="far from the typical score",
    ),
    ThresholdMethod(
        "tukey-fence",
        "Box-plot fence",
        "Flags scores this many interquartile ranges above the training scores' upper quartile. It needs no labels.",
        thresholds.tukey_fence,
        (Param("reach", "Ranges", 3.0, 0.0, 1000.0),),
        purpose="beyond the usual spread",
    ),
    ThresholdMethod(
        "largest-gap",
        "Largest gap",
        "Cuts at the widest gap in the top tenth of scores. It needs no labels.",
        thresholds.largest_gap,
        purpose="at the largest gap",
    ),
    ThresholdMethod(
        "lowest-cost",
        "Lowest cost",
        "Gives the lowest total cost of misses and false alarms.",
        thresholds.lowest_cost,
        needs_labels=True,
        purpose="for the lowest cost",
    ),
    ThresholdMethod(
        "within-budget",
        "Within budget",
        "Catches as many anomalies as it can with the alerts that your team has time to review.",
        thresholds.within_budget,
        purpose="within the team's capacity",
    ),
    ThresholdMethod(
        "cheapest-within-budget",
        "Cheapest within budget",
        "Gives the lowest total cost with the alerts that your team has time to review.",
        thresholds.cheapest_within_budget,
        needs_labels=True,
        purpose="for the lowest cost within capacity",
    ),
)
