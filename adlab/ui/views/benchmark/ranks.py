"""A ranking of detectors, as the Benchmark page and the lessons show it."""

from adlab.benchmarking.ranking import Ranking
from adlab.charts.ranks import critical_difference, ranks_as_rows
from adlab.core.wording import listing
from adlab.ui import widgets
from adlab.ui.state import screen
from adlab.ui.widgets import say


def diagram(ranking: Ranking, key: str, plain: bool = False) -> None:
    if not plain:
        say.answer(ranking.verdict)
    behind = ranking.mean_ranks.rename("Mean rank").rename_axis("Detector").reset_index()
    widgets.chart(
        (ranks_as_rows if screen.is_narrow() else critical_difference)(ranking),
        "Critical-difference diagram",
        key,
        None if plain else behind,
    )
    friedman = "" if ranking.friedman_p is None else f" Friedman's test gives p = {ranking.friedman_p:.2g}."
    say.aside(
        "Two detectors have dots on the same green line if they do not differ significantly (Wilcoxon's test with "
        f"Holm's correction, 5%).{friedman}",
        f"These are left out, because some detector has no result on them: {listing(ranking.left_out)}."
        if ranking.left_out
        else "",
    )
