"""Three real databases. Each is a function from a table and a result to what the result's query gives."""

import io
import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import duckdb
import pandas as pd
import pytest

import adlab


def in_sqlite(frame, result):
    with closing(sqlite3.connect(":memory:")) as database:
        frame.to_sql("data", database, index=False)
        return pd.read_sql(adlab.sql(result), database)


@pytest.fixture(scope="session")
def in_duckdb():
    def run(frame, result):
        database.register("loaded", frame.set_axis(range(frame.shape[1]), axis=1).add_prefix("c"))
        columns = ", ".join(f"c{place} AS {quoted(name)}" for place, name in enumerate(frame))
        database.execute(f"CREATE OR REPLACE TABLE data AS SELECT {columns} FROM loaded")
        return database.execute(adlab.sql(result, "duckdb")).df()

    with duckdb.connect(config={"threads": 1, "enable_external_access": False}) as database:
        yield run


@pytest.fixture(scope="session")
def in_postgresql():
    """A server of its own, which listens only on a socket in a temporary folder."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not found:
        pytest.skip("needs PostgreSQL")
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root

    def call(program, *arguments, text=None):
        command = [Path(found).resolve().with_name(program), *arguments]
        done = subprocess.run(command, input=text, capture_output=True, user=user, cwd=folder)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout

    def run(frame, result):
        types = {"i": "BIGINT", "f": "DOUBLE PRECISION", "b": "BOOLEAN", "M": "TIMESTAMP"}
        columns = ", ".join(f"{quoted(name)} {types.get(cells.dtype.kind, 'TEXT')}" for name, cells in frame.items())
        cells = frame.astype(object).map(lambda cell: "" if pd.isna(cell) else quoted(str(cell)))
        rows = "".join(",".join(row) + "\n" for row in cells.to_numpy())
        load = f"CREATE TEMP TABLE data ({columns});\nCOPY data FROM STDIN (FORMAT csv);\n{rows}\\.\n"
        # A table that is made and filled in one transaction keeps the order of its rows.
        script = f"SET client_encoding = 'UTF8'; SET jit = off; BEGIN;\n{load}{adlab.sql(result, 'postgresql')}"
        options = ["-X", "-q", "--csv", "-v", "ON_ERROR_STOP=1", "-h", folder, "-p", "5432", "-U", "adlab", "postgres"]
        return pd.read_csv(io.BytesIO(call("psql", *options, text=script.encode())))

    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        call("initdb", "-D", "db", "-U", "adlab", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync")
        call("pg_ctl", "start", "-D", "db", "-l", "log", "-o", f"-k {folder} -p 5432 -c listen_addresses= -F")
        try:
            yield run
        finally:
            call("pg_ctl", "stop", "-D", "db", "-m", "immediate")


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


@pytest.fixture(params=["sqlite", "duckdb", pytest.param("postgresql", marks=pytest.mark.slow)])
def database(request):
    return in_sqlite if request.param == "sqlite" else request.getfixturevalue(f"in_{request.param}")


@pytest.fixture
def agrees(database):
    """Checks that the query keeps the table, and adds the result's own flags."""

    def check(frame, result):
        found = database(frame, result)
        assert len(found.columns) == len(frame.columns) + 1 and found.columns[-1] == "flagged"
        assert found["flagged"].tolist() == result.flagged.astype(int).tolist(), result.experiment
        return found

    return check
