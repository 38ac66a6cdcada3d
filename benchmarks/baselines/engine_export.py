"""A CSV to a scored CSV, with pandas and PyOD's automatic choice."""

import sys

import pandas as pd
from pyod.utils.ad_engine import ADEngine

table = pd.read_csv(sys.argv[1])
consensus = ADEngine(random_state=0).investigate(table.to_numpy(copy=True)).consensus
table.assign(anomaly_score=consensus["scores"], flagged=consensus["labels"]).to_csv(sys.argv[2], index=False)
