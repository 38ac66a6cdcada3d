"""NumPy and MATLAB files that hold X and y. No pickle is loaded."""

import io
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from adlab.core.errors import AdlabError
from adlab.core.wording import count, listing
from adlab.reading import limits
from adlab.reading.archives import open_zip
from adlab.reading.choices import Reading
from adlab.reading.sheet import Sheet


def _from_arrays(arrays: Mapping[str, Any]) -> Sheet:
    names = {name.lower(): name for name in arrays if not name.startswith("__")}
    if "x" not in names:
        raise AdlabError(f"The file needs an array named X, and has {listing(names.values()) or 'none'}.")

    def table(rows: str, label: str) -> Sheet:
        X = np.asarray(arrays[names[rows]])
        X = X.reshape(-1, 1) if X.ndim == 1 else X
        if X.ndim != 2 or X.dtype.kind not in "biuf":
            raise AdlabError(f"{names[rows]} must be a table of numbers, with one row for each record.")
        limits.check_shape(*X.shape)
        cells = pd.DataFrame(X.astype(float), columns=[f"{names[rows]}[{column}]" for column in range(X.shape[1])])
        if label in names:
            y = np.ravel(arrays[names[label]])
            if len(y) != len(X):
                raise AdlabError(
                    f"{names[label]} has {count(len(y), 'value')}, but {names[rows]} has {count(len(X), 'row')}."
                )
            cells[names[label]] = y
        return Sheet(cells, label=names.get(label))

    if "xval" not in names:
        return table("x", "y")
    sheet, training = table("xval", "yval"), table("x", "").cells
    features = sheet.cells.columns.drop(sheet.label, errors="ignore")
    if len(features) != training.shape[1]:
        raise AdlabError(f"X has {count(training.shape[1], 'column')}, but Xval has {len(features)}.")
    sheet.training = training.set_axis(features, axis=1)
    sheet.notes.append(f"The {len(training):,} unlabelled rows of X follow those of Xval, and are the training rows.")
    return sheet


def read_npz(raw: bytes, reading: Reading) -> Sheet:
    open_zip(raw)
    return _from_arrays(np.load(io.BytesIO(raw), allow_pickle=False))


def read_mat(raw: bytes, reading: Reading) -> Sheet:
    from scipy.io import loadmat, whosmat

    if raw.startswith(b"MATLAB 7.3"):
        raise AdlabError(
            "This MAT file has version 7.3, which adlab does not read. "
            "In MATLAB, load it and save it as version 7: save('data.mat', 'X', 'y', '-v7')"
        )
    listed = whosmat(io.BytesIO(raw))
    plain = {name: shape for name, shape, kind in listed if kind not in ("cell", "struct", "sparse", "object")}
    limits.check_expansion(8 * sum(map(math.prod, plain.values())))
    return _from_arrays(loadmat(io.BytesIO(raw), variable_names=list(plain)))
