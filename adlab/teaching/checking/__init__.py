"""Compares a student's detector with one of adlab's, and says where and why they differ."""

from typing import Any

import numpy as np
import scipy

from adlab.core.arrays import Floats
from adlab.core.errors import AdlabError
from adlab.detectors import DETECTORS
from adlab.detectors.foreign import foreign_entry, is_from_a_library
from adlab.detectors.plain import Plain
from adlab.experiment.value import Choice, choose, detector_title
from adlab.teaching.checking import cases, slips
from adlab.teaching.checking.cases import CheckCase
from adlab.teaching.checking.report import CheckReport

SAME_RANKING, SIMILAR_RANKING = 0.999, 0.85  # rank correlations, for a fixed detector and for a random one
_SEEDS = range(3)


def check(detector: Any, like: str = "gaussian:combine=mean") -> CheckReport:
    """Compares your detector with a reference on a few small tables. Print the report, or read its `passed`.

    detector: An object with `fit(X)`, and `score(X)` or `density(X)`.
    like: The reference's key. The default is the chapter's Gaussian, which takes the mean of the densities.
    """
    reference = choose(DETECTORS, like)
    if not DETECTORS[reference.key].takes_steps or DETECTORS[reference.key].supervised:
        raise AdlabError(f"“{DETECTORS.title(reference.key)}” needs more than an array of rows, so it is no reference.")
    comparison = _Comparison(detector, reference)
    try:
        return comparison.by_values() if reference.key == "gaussian" else comparison.by_ranking()
    except _Mistake as mistake:
        return mistake.report


class _Mistake(Exception):
    def __init__(self, *lines: str, named: list[str] | None = None) -> None:
        self.report = CheckReport(False, lines, tuple(named or ()))


class _Comparison:
    def __init__(self, detector: Any, reference: Choice) -> None:
        self._detector, self._reference = detector, reference
        self._has_density = hasattr(detector, "density")
        self._names = type(detector).__name__, f"the reference, {detector_title(reference)}"

    def by_values(self) -> CheckReport:
        """Compares the student's numbers with the reference's.

        A density must be equal. A score may be any number that puts the rows in the same order.
        """
        telling = [cases.ONE_FEATURE, cases.TWO_FEATURES, cases.FIVE_FEATURES]
        given = {case.title: self._theirs(case) for case in telling}
        wanted = str(self._reference.params["combine"])
        named = min(slips.explanations(given, telling, wanted, self._has_density), key=len, default=None)
        for case in telling:
            if not self._agrees(case, exactly=bool(named)):
                raise self._difference(case, named or self._general_slips(cases.TWO_FEATURES))
        self._check_special_cases()
        if wanted == "product" and not self._agrees(cases.MANY_FEATURES):
            theirs = self._theirs(cases.MANY_FEATURES)
            has_vanished = (theirs == 0).any() or not np.isfinite(theirs).all() or np.ptp(theirs) == 0
            raise self._difference(cases.MANY_FEATURES, [slips.UNDERFLOW] if has_vanished else [])
        how = "gives the same densities as" if self._has_density else "puts the rows in the same order as"
        return self._passed(how)

    def by_ranking(self) -> CheckReport:
        case = cases.two_clusters()
        runs = [self._ours(case, seed) for seed in _SEEDS]
        least = SAME_RANKING if np.allclose(runs[0], runs[1]) else SIMILAR_RANKING
        theirs, ours = self._as_scores(case), np.mean(runs, axis=0)
        if not (likeness := _rank_correlation(theirs, ours)) >= least:
            gaps = scipy.stats.rankdata(-theirs) - scipy.stats.rankdata(-ours)
            row = int(np.nan_to_num(np.abs(gaps)).argmax())
            places = [int(scipy.stats.rankdata(-np.nan_to_num(each), "min")[row]) for each in (theirs, ours)]
            raise _Mistake(
                f"✗ {self._names[0]} does not rank the rows like {self._names[1]}, on a table with {case.title}.",
                f"Their rank correlation is {likeness:.2f}, and at least {least} is needed.",
                f"Of {len(ours)} rows, {case.scored[row].round(1).tolist()} is number {places[0]} for yours, and "
                f"number {places[1]} for the reference. Number 1 is the most anomalous.",
                named=self._general_slips(case),
            )
        self._check_special_cases(by_ranking=True)
        return self._passed(f"ranks the rows (with a rank correlation of {likeness:.2f}) like")

    def _passed(self, how: str) -> CheckReport:
        special = "It also copes with a constant column and with a single row."
        return CheckReport(True, (f"✓ {self._names[0]} {how} {self._names[1]}. {special}",))

    def _check_special_cases(self, by_ranking: bool = False) -> None:
        single, constant = cases.SINGLE_ROW, cases.CONSTANT_COLUMN
        if by_ranking:  # a detector of neighbours needs more rows than these cases have
            train = cases.two_clusters().train
            single = CheckCase(single.title, train, train[:1])
            constant = CheckCase(constant.title, *(rows * [1, 0] + [0, 7] for rows in (train, train[:3])))
        if not np.isfinite(self._theirs(single)).all() or not (by_ranking or self._agrees(single)):
            raise self._difference(single, [slips.SCORED_ROWS])
        # Any small floor under the variance is right, so only a row that keeps the constant is compared.
        if np.isnan(self._theirs(constant)).any() or not np.isfinite(self._theirs(constant)[:2]).all():
            advice = "A constant column has no spread. Give the variance a floor, such as 1e-10, or skip that column."
            raise self._difference(constant, [advice])

    def _general_slips(self, case: CheckCase) -> list[str]:
        """Looks for the slips that show without knowing the formula."""
        if _rank_correlation(self._as_scores(case), self._ours(case)) < -SIMILAR_RANKING:
            return [slips.REVERSED]
        some = CheckCase(case.title, case.train, case.scored[:3])
        is_fixed = np.allclose(self._theirs(case), self._theirs(case), equal_nan=True)
        return [slips.SCORED_ROWS] if is_fixed and not np.allclose(self._theirs(some), self._theirs(case)[:3]) else []

    def _agrees(self, case: CheckCase, exactly: bool = False) -> bool:
        theirs, ours = self._theirs(case), self._ours(case)
        if self._has_density or exactly:
            return slips.are_close(theirs, self._in_their_form(ours))
        return bool(np.isfinite(theirs).all()) and (len(ours) == 1 or _rank_correlation(theirs, ours) >= SAME_RANKING)

    def _difference(self, case: CheckCase, named: list[str]) -> _Mistake:
        theirs, ours = self._theirs(case), self._in_their_form(self._ours(case))
        row = int(np.argmax(~np.isclose(theirs, ours, rtol=1e-3, atol=0)))
        what = "density" if self._has_density else "score"
        return _Mistake(
            f"✗ {self._names[0]} differs from {self._names[1]}. The smallest such case has {case.title}.",
            *case.shown(row),
            f"Your {what} is {theirs[row]:.6g}, and the reference's is {ours[row]:.6g}.",
            named=named,
        )

    def _in_their_form(self, scores: Floats) -> Floats:
        return np.exp(-scores) if self._has_density else scores

    def _ours(self, case: CheckCase, seed: int = 0) -> Floats:
        return DETECTORS[self._reference.key].train(case.train, self._reference.params, seed).score(case.scored)

    def _as_scores(self, case: CheckCase) -> Floats:
        return -self._theirs(case) if self._has_density else self._theirs(case)

    def _theirs(self, case: CheckCase) -> Floats:
        try:
            if is_from_a_library(self._detector):
                return foreign_entry(self._detector).train(case.train, {}, 0).score(case.scored)
            return Plain(self._detector).fit(case.train).numbers(case.scored)
        except AdlabError as error:
            raise _Mistake(f"✗ {error}", f"This happened on a table with {case.title}.", *case.shown(0)[:2]) from error


def _rank_correlation(one: Floats, other: Floats) -> float:
    """Spearman's correlation. It is 0 where either holds NaN or has one value throughout."""
    with np.errstate(all="ignore"):
        return float(np.nan_to_num(np.corrcoef(scipy.stats.rankdata(one), scipy.stats.rankdata(other))[0, 1]))
