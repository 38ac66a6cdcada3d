"""The questions that the Compare page answers. A key is the value of `view` in a link."""

from functools import partial

from adlab.ui.views.compare import rivals, studies

TABS = {
    "side-by-side": "Which is better?",
    "seeds": "Is the lead real?",
    "disagreements": "Where do they disagree?",
    "grid": "What matters most?",
}
# The questions of each tab. The first is the tab's own, and the others are folded beneath it.
QUESTIONS = {
    "side-by-side": {
        "side-by-side": "Which is better by F1?",
        "objectives": "Which is better for another goal?",
        "without-labels": "Which would I choose without labels?",
    },
    "seeds": {
        "seeds": "Does the lead hold over many seeds?",
        "spread": "Where does the luck come from?",
        "rarity": "What if anomalies were rarer?",
    },
    "disagreements": {
        "disagreements": "On which rows do they disagree?",
        "fairness": "Do they treat groups fairly?",
    },
    "grid": {
        "grid": "Does the preprocessing or the detector matter more?",
        "parameter": "How much does a parameter matter?",
        "ensemble": "Do several detectors do better together?",
    },
}
ANSWERS = {
    "side-by-side": partial(rivals.show, rivals.side_by_side),
    "objectives": partial(rivals.show, rivals.other_objectives),
    "without-labels": partial(studies.show, studies.without_labels),
    "seeds": partial(rivals.show, rivals.over_seeds),
    "spread": partial(studies.show, studies.spread),
    "rarity": partial(studies.show, studies.rarity),
    "disagreements": partial(rivals.show, rivals.disagreement),
    "fairness": partial(rivals.show, rivals.fairness),
    "grid": partial(studies.show, studies.grid),
    "parameter": partial(studies.show, studies.parameter),
    "ensemble": partial(studies.show, studies.ensemble),
}
