"""Small confusion matrices side by side, in the live control's colours and words."""

from collections.abc import Mapping

import streamlit as st
from jinja2 import Template

from adlab.core.wording import decimal
from adlab.evaluation.metrics import Evaluation

_CARDS = Template(
    """<div class="adlab-matrices">{% for name, counts in evaluations.items() %}<div>
    <p><b>{{ name }}</b> F1 {{ decimal(counts.f1) }}</p>
    <span class="anomaly right"><b>{{ counts.tp }}</b> caught</span>
    <span class="anomaly"><b>{{ counts.fn }}</b> missed</span>
    <span><b>{{ counts.fp }}</b> false alarm{{ "s" if counts.fp != 1 }}</span>
    <span class="right"><b>{{ counts.tn }}</b> correctly passed</span>
    </div>{% endfor %}</div>""",
    autoescape=True,
)


def matrices(evaluations: Mapping[str, Evaluation]) -> None:
    st.html(_CARDS.render(evaluations=evaluations, decimal=decimal))
