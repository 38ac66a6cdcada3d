import math

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.ensemble import IsolationForest

import adlab
from adlab import AdlabError
from adlab.teaching.checking import slips


class Gaussian:
    def fit(self, X):
        self.mean, self.variance = X.mean(axis=0), np.maximum(X.var(axis=0), 1e-10)

    def bells(self, X):
        return np.exp(-((X - self.mean) ** 2) / (2 * self.variance)) / np.sqrt(2 * np.pi * self.variance)

    def density(self, X):
        return self.bells(X).mean(axis=1)


def changed(**methods):
    return type("Mine", (Gaussian,), methods)()


def scoring(score):
    return type("Mine", (), {"fit": Gaussian.fit, "bells": Gaussian.bells, "score": score})()


class WithLoops:
    def fit(self, X):
        columns = list(zip(*X.tolist(), strict=True))
        self.means = [sum(column) / len(column) for column in columns]
        self.variances = [
            sum((value - mean) ** 2 for value in column) / len(column) + 1e-9
            for column, mean in zip(columns, self.means, strict=True)
        ]
        return self

    def density(self, X):
        def bell(x, mean, variance):
            return math.exp(-((x - mean) ** 2) / (2 * variance)) / math.sqrt(2 * math.pi * variance)

        return [sum(map(bell, row, self.means, self.variances)) / len(row) for row in X]


def with_variance(variance):
    def fit(self, X):
        self.mean, self.variance = X.mean(axis=0), np.maximum(variance(X), 1e-10)

    return changed(fit=fit)


def from_scored_rows(self, X):
    self.fit(X)
    return self.bells(X).mean(axis=1)


def log_bells(self, X):
    return norm.logpdf(X, self.mean, np.sqrt(self.variance))


MEAN, PRODUCT = "gaussian:combine=mean", "gaussian:combine=product"


def test_a_plain_class_gives_the_chapters_threshold_and_counts(shared):
    data = adlab.load(shared / "wisconsin-648.csv", label="Column 10", anomaly=4)
    result = adlab.run(data, preset="chapter", detector=Gaussian())
    assert result.threshold == pytest.approx(0.996)
    assert (result.test.tp, result.test.fp, result.test.fn, result.test.tn) == (37, 4, 9, 81)
    X_train, X_validation, y_validation = adlab.prepare(data, preset="chapter")
    assert (X_train.shape, X_validation.shape) == ((264, 9), (129, 9))
    by_hand = WithLoops().fit(X_train).density(X_validation)
    assert np.sum((np.array(by_hand) < 0.996) != y_validation) == 16


@pytest.mark.parametrize(
    ("detector", "like"),
    [
        (Gaussian(), MEAN),
        (WithLoops(), MEAN),
        (with_variance(lambda X: pd.DataFrame(X).var(ddof=0).to_numpy()), MEAN),
        (changed(density=lambda self, X: np.exp(log_bells(self, X)).astype("f4").mean(axis=1, keepdims=True)), MEAN),
        (scoring(lambda self, X: -np.log(self.bells(X).mean(axis=1))), MEAN),
        (scoring(lambda self, X: -self.bells(X).mean(axis=1)), MEAN),
        (scoring(lambda self, X: -log_bells(self, X).sum(axis=1)), PRODUCT),
        (scoring(lambda self, X: ((X - self.mean) ** 2 / self.variance).sum(axis=1)), PRODUCT),
        (changed(density=lambda self, X: np.exp(log_bells(self, X).sum(axis=1))), PRODUCT),
        *((IsolationForest(n_estimators=50, random_state=seed), "iforest") for seed in range(3)),
    ],
)
def test_correct_versions_pass(detector, like):
    report = adlab.check(detector, like)
    assert report.passed, report


@pytest.mark.parametrize(
    ("detector", "like", "named"),
    [
        (with_variance(lambda X: X.std(axis=0)), MEAN, [slips.SIGMA]),
        (with_variance(lambda X: X.var(axis=0, ddof=1)), MEAN, [slips.N_MINUS_ONE]),
        (with_variance(lambda X: X.std(axis=0, ddof=1)), MEAN, [slips.SIGMA, slips.N_MINUS_ONE]),
        (changed(density=lambda self, X: self.bells(X).sum(axis=1)), MEAN, [slips.COMBINED.format("sum", "mean")]),
        (changed(density=lambda self, X: self.bells(X).prod(axis=1)), MEAN, [slips.COMBINED.format("product", "mean")]),
        (scoring(lambda self, X: self.bells(X).mean(axis=1)), MEAN, [slips.REVERSED]),
        (changed(density=lambda self, X: -np.log(self.bells(X).mean(axis=1))), MEAN, [slips.REVERSED]),
        (changed(density=from_scored_rows), MEAN, [slips.SCORED_ROWS]),
        (changed(density=lambda self, X: self.bells(X).prod(axis=1)), PRODUCT, [slips.UNDERFLOW]),
        (scoring(lambda self, X: -np.log(self.bells(X).prod(axis=1))), PRODUCT, [slips.UNDERFLOW]),
        (scoring(lambda self, X: ((X - self.mean) ** 2).sum(axis=1)), "iforest", []),
    ],
)
def test_each_slip_is_named(detector, like, named):
    report = adlab.check(detector, like)
    assert not report.passed
    assert list(report.slips) == named


def test_the_smallest_case_shows_both_numbers():
    report = adlab.check(with_variance(lambda X: X.var(axis=0, ddof=1)))
    assert "Training rows: [[0.0], [4.0]]" in str(report)
    assert f"is {norm.pdf(1, 2, math.sqrt(8)):.6g}, and the reference's is {norm.pdf(1, 2, 2):.6g}" in str(report)


def test_a_variance_without_a_floor_fails_on_the_constant_column():
    def fit(self, X):
        self.mean, self.variance = X.mean(axis=0), X.var(axis=0)

    assert "Give the variance a floor" in str(adlab.check(changed(fit=fit)))


@pytest.mark.parametrize(
    ("detector", "message"),
    [
        (Gaussian, r"write Gaussian\(\) with the brackets"),
        (changed(fit=None), r"needs a method fit\(self, X\)"),
        (changed(density=None), r"needs a method score\(self, X\)"),
        (changed(density=lambda self, X: None), "returned nothing"),
        (changed(density=Gaussian.bells), "one number for each row.*axis=1"),
        (changed(density=lambda self, X: np.log(-self.bells(X)[:, 0])), "NaN or infinity"),
        (changed(density=lambda self, X: log_bells(self, X).sum(axis=1)), "never negative"),
        (changed(fit=lambda self, X: None), "Mine.density stopped with AttributeError.*stores its results on self"),
    ],
)
def test_a_mistake_gets_a_message_that_a_beginner_can_act_on(detector, message):
    with pytest.raises(AdlabError, match=message):
        adlab.run("blob", detector=detector)


def test_inverted_scores_get_a_note_and_right_ones_get_none():
    inverted = adlab.run("blob", detector=scoring(lambda self, X: self.bells(X).mean(axis=1)))
    assert "look inverted" in repr(inverted)
    assert "inverted" not in repr(adlab.run("annulus", detector=Gaussian()))
