"""The words that a domain expert must not meet."""

import re

_STEMS = [
    *("held.out", "validat", "train", "label", "unlabel", "scor", "detector", "fitted", "fits? the", "anomal"),
    *("outlier", "feature", "precision", "recall", "accuracy", "densit", "projection", "histogram", "classifier"),
    *("gaussian", "isolation forest", "variance", "standard deviation", "confusion", "contamination", "preprocess"),
]
_WHOLE_WORDS = ["rows?", "PCA", "F1", "ROC", "AUC", "LOF", "kNN", "seeds?", "split", "ε", "σ", "μ"]
_PATTERN = re.compile(rf"\b(?:{'|'.join(_STEMS)})|\b(?:{'|'.join(_WHOLE_WORDS)})\b|p\(x\)", re.IGNORECASE)


def technical(texts, own=()):
    """The texts that hold such a word. A text that is only one of the data's `own`, or that and its count, passes."""
    return sorted({text for text in texts if _PATTERN.search(text) and re.sub(r" \([\d,]+\)$", "", text) not in own})
