"""Each kind of fit has its own way to give a reason."""

from adlab.datasets.words import TECHNICAL, Words
from adlab.experiment.fit import Fit
from adlab.experiment.pattern_fit import PatternFit
from adlab.experiment.rule_fit import RuleFit
from adlab.experiment.score_fit import ScoreFit
from adlab.explanation.context_reasons import ContextExplainer
from adlab.explanation.pattern_reasons import PatternExplainer
from adlab.explanation.reasons import Explainer
from adlab.explanation.rule_reasons import RuleExplainer
from adlab.explanation.score_reasons import ScoreExplainer

_BY_FIT = {RuleFit: RuleExplainer, PatternFit: PatternExplainer, ScoreFit: ScoreExplainer}


def explainer_for(fit: Fit, words: Words = TECHNICAL) -> Explainer:
    usual = ContextExplainer if fit.prepared.context.derived.made else Explainer
    return _BY_FIT.get(type(fit), usual)(fit, words)
