"""How much a file may hold. Each check runs before the work that it guards."""

from adlab.core.errors import AdlabError

MB = 2**20
MAX_BYTES = 200 * MB
MAX_EXPANDED_BYTES = 500 * MB
MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 100_000_000
MAX_RUNS = 200


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise AdlabError(f"The file has {size / MB:,.0f} MB, and the limit is {MAX_BYTES // MB} MB. Use a sample.")


def check_expansion(size: int) -> None:
    if size > MAX_EXPANDED_BYTES:
        raise AdlabError(f"The file unpacks to more than the limit of {MAX_EXPANDED_BYTES // MB} MB. Use a sample.")


def check_runs(files: int) -> None:
    if files > MAX_RUNS:
        raise AdlabError(f"These are {files:,} files, and the limit is {MAX_RUNS}. Use fewer, or join them.")


def check_text(size: int, cells: int) -> None:
    """Refuses a table whose text is too large for its number of cells.

    Some formats save repeated text only once, so a tiny file can still fill the memory.
    """
    limit = min(MAX_BYTES, 20 * MB + 100 * cells)
    if size > limit:
        raise AdlabError(
            f"The text in the cells unpacks to more than {limit // MB} MB, the limit for a table of this size. "
            "Remove the columns of long text, or use a sample."
        )


def check_shape(rows: int, columns: int) -> None:
    sizes = ((rows, MAX_ROWS, "rows"), (columns, MAX_COLUMNS, "columns"), (rows * columns, MAX_CELLS, "cells"))
    for size, limit, noun in sizes:
        if size > limit:
            raise AdlabError(f"The table has more than the limit of {limit:,} {noun}. Use a part of it.")
