"""The threshold page as one would first write it. Its scores are cached, so only the drawing is compared."""

import numpy as np
import pandas as pd
import plotly.express as px
import streamlit as st
from sklearn import metrics


@st.cache_data
def scored(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    labels = rng.random(rows) < 0.3
    return pd.DataFrame({"score": rng.normal(0.4 + 0.2 * labels, 0.1), "label": labels})


table = scored(int(st.query_params.get("rows", 131)))
threshold = st.slider("Threshold", 0.0, 1.0, 0.5, 0.001)
flags = table["score"] > threshold
for column, metric in zip(
    st.columns(3), (metrics.precision_score, metrics.recall_score, metrics.f1_score), strict=True
):
    column.metric(metric.__name__, f"{metric(table['label'], flags, zero_division=0):.3f}")
precision, recall, _ = metrics.precision_recall_curve(table["label"], table["score"])
figures = [
    px.histogram(table, x="score", color="label").add_vline(threshold),
    px.imshow(metrics.confusion_matrix(table["label"], flags), text_auto=True),
    px.line(x=recall, y=precision),
]
for column, figure in zip(st.columns(3), figures, strict=True):
    column.plotly_chart(figure.update_layout(title=f"at {threshold:.3f}"))
