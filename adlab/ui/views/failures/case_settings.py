"""What the URL says about one case, and the changes that a visitor makes to it."""

from collections.abc import Sequence

from adlab.core.errors import AdlabError
from adlab.datasets import DATASETS
from adlab.datasets.painting import MOST_PAINTED, Painting, Point
from adlab.experiment.value import detector_title
from adlab.teaching.gallery import Case
from adlab.teaching.playground import Scene
from adlab.ui import state, widgets
from adlab.ui.state.points import Points
from adlab.ui.state.settings import Number, Option, Options, Text

MOST_ADDED = 200
TOOL = Option(
    "click", "Tool", options={"probe": "Drag the point", "add": "Paint normal rows", "anomaly": "Paint anomalies"}
)


class CaseSettings:
    """The URL settings of one case. Each case has its own, so a visitor can look at another case and come back."""

    def __init__(self, case: Case) -> None:
        self.case, key = case, case.key
        self.point = Points(f"{key}-probe", "Point", most=1)
        self.added = Points(f"{key}-added", "Added rows", most=MOST_ADDED)
        self.painted = Text(f"{key}-painted", "Painted rows")
        titles = {each: detector_title(each) for each in case.detectors} | widgets.detector_titles(with_rules=False)
        self.detectors = Options(f"{key}-detectors", "Detectors", case.detectors, titles)
        self.knobs = {name: self._knob(name, low, high) for name, (low, high) in case.knobs.items()}

    def _knob(self, name: str, low: float, high: float) -> Number:
        param = DATASETS[self.case.key].param(name)
        start = type(low)(self.case.start.get(name, param.default))  # type: ignore[arg-type]
        return Number(f"{self.case.key}-{name}", param.title, start, low, high)

    @property
    def shown(self) -> list[str]:
        return self.detectors.value or self.detectors.usual

    @property
    def large(self) -> Option:
        return Option(f"{self.case.key}-large", "Large plot", options=self.shown)

    @property
    def is_untouched(self) -> bool:
        return not (self.point.value or self.added.value or self.painted.value)

    def painting(self) -> tuple[Painting, str]:
        """Gives the painted rows and an empty text. If the link's rows are refused, it gives no rows and the reason."""
        try:
            return Painting.parse(self.painted.value), ""
        except AdlabError as error:
            return Painting(), str(error)

    def scene(self) -> Scene:
        knobs = {name: knob.value for name, knob in self.knobs.items()}
        return Scene(self.case, knobs, self.painting()[0], self.added.value)

    def use(self, tool: str, points: Sequence[Point]) -> None:
        if tool == "probe":
            self.point.add(points[-1])
            return
        painting, _ = self.painting()
        room = MOST_PAINTED - len(painting)
        self.painted.set(painting.with_rows(points[:room], are_anomalies=tool == "anomaly").text)
        if len(points) > room:
            state.tell(
                f"A painting holds at most {MOST_PAINTED} rows, so that it fits in a link. Clear starts a new one."
            )

    def clear(self) -> None:
        self.point.set(())
        self.added.set(())
        self.painted.set("")
