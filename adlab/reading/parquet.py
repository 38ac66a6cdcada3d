"""Parquet, with each column in its own type."""

import io
import re

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from adlab.reading import limits
from adlab.reading.choices import Reading
from adlab.reading.sheet import Sheet

_PANDAS_INDEX = re.compile(r"__index_level_\d+__")


def _text_size(array: pa.Array) -> int:
    """The bytes of text in an array, once each use of a dictionary's entry is written out."""
    if pa.types.is_dictionary(array.type):
        return pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    if pa.types.is_struct(array.type):
        return sum(map(_text_size, array.flatten()))
    if pa.types.is_nested(array.type):
        return _text_size(array.values)
    return 0 if pa.types.is_primitive(array.type) else array.nbytes


def _read_within_limits(raw: bytes, reading: Reading) -> pa.Table:
    from pyarrow.parquet import ParquetFile

    facts = ParquetFile(io.BytesIO(raw)).metadata
    limits.check_shape(facts.num_rows, facts.num_columns)
    groups = [facts.row_group(group) for group in range(facts.num_row_groups)]
    limits.check_expansion(sum(group.total_byte_size for group in groups))
    chunks = [group.column(column) for group in groups for column in range(facts.num_columns)]
    cells = facts.num_rows * facts.num_columns
    in_lists = sum(chunk.num_values for chunk in chunks) - cells
    limits.check_expansion(32 * in_lists)  # each becomes a Python object
    limits.check_text(facts.num_rows * sum(max(column.length, 0) for column in facts.schema), cells)
    # Repeated text stays in its dictionary until it is measured. Delta-encoded text cannot be read that way.
    delta = {chunk.path_in_schema for chunk in chunks if any(name.startswith("DELTA") for name in chunk.encodings)}
    texts = {chunk.path_in_schema for chunk in chunks if chunk.physical_type == "BYTE_ARRAY"}
    file = ParquetFile(io.BytesIO(raw), read_dictionary=list(texts - delta))
    size = 0
    for batch in file.iter_batches(256 if texts & delta else 65_536) if texts else ():
        size += sum(map(_text_size, batch.columns))
        limits.check_text(size, cells)
    # Spark saves dates as INT96. In nanoseconds, those outside the years 1677 to 2262 would wrap around.
    unit = "ns" if reading.as_in_version_2 else "us"
    return ParquetFile(io.BytesIO(raw), coerce_int96_timestamp_unit=unit).read()


def _series(column: pa.ChunkedArray) -> pd.Series:
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if pa.types.is_integer(column.type) and column.null_count:  # as floats, long numbers would lose digits
        nullable = pd.UInt64Dtype() if column.type == pa.uint64() else pd.Int64Dtype()
        return column.to_pandas(types_mapper=lambda _: nullable)
    if pa.types.is_nested(column.type):
        return pd.Series([None if cell is None else str(cell) for cell in column.to_pylist()], dtype="str")
    return column.to_pandas()


def read_parquet(raw: bytes, reading: Reading) -> Sheet:
    table = _read_within_limits(raw, reading)
    sheet = Sheet(pd.DataFrame())
    columns = {}
    for position, (name, column) in enumerate(zip(table.column_names, table.columns, strict=True)):
        cells = _series(column)
        if _PANDAS_INDEX.fullmatch(name) and cells.dtype.kind != "M":
            sheet.roles[position] = ("id", "it is the index that pandas saved")
        elif pa.types.is_nested(column.type):
            sheet.roles[position] = ("ignored", "each cell holds several values")
        elif pd.api.types.infer_dtype(cells) == "bytes":
            try:
                cells = cells.str.decode("utf-8").astype("str")  # some programs save text as bytes
            except UnicodeDecodeError:
                cells = cells.map(lambda cell: f"0x{cell.hex()}", na_action="ignore").astype("str")
                sheet.roles[position] = ("ignored", "it holds bytes that are not text")
        columns[position] = cells
    sheet.cells = pd.DataFrame(columns, copy=False).set_axis(table.column_names, axis=1)
    return sheet
