"""Takes in a challenge database of version 1, once. The old file is only read."""

import sqlite3
from contextlib import closing
from pathlib import Path

from adlab.core.errors import AdlabError
from adlab.workspace.database import Database

_COLUMNS = {
    "rounds": ["id", "title", "entry_limit", "closed", "secret", "train", "test", "anomalous", "public"],
    "players": ["round", "key", "nickname", "code_digest"],
    "entries": ["round", "player", "method", "public", "private", "at"],
}


def take_in(path: Path, database: Database) -> None:
    with database.transaction():
        if not path.is_file() or database.value("SELECT 1 FROM imports WHERE name = ?", path.name):
            return
        # Rounds may have been opened while the old file could not be read. The old ones then follow them.
        offset = database.value("SELECT coalesce(max(id), 0) FROM rounds")
        for table, rows in _read(path).items():
            insert = (
                f"INSERT INTO {table} ({', '.join(_COLUMNS[table])}) VALUES ({', '.join('?' * len(_COLUMNS[table]))})"
            )
            for round_id, *others in rows:
                database.rows(insert, round_id + offset, *others)
        database.rows("INSERT INTO imports VALUES (?)", path.name)


def _read(path: Path) -> dict[str, list[tuple]]:
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as old:
            if old.execute("PRAGMA user_version").fetchone()[0] > 1:
                raise AdlabError("The challenge database was written by a newer adlab. Update adlab.")
            return {
                table: old.execute(f"SELECT {', '.join(columns)} FROM {table} ORDER BY rowid").fetchall()
                for table, columns in _COLUMNS.items()
            }
    except sqlite3.DatabaseError as error:
        raise AdlabError(
            f"The challenge database {path.name} is damaged, so its rounds are missing here. It has been left as it is."
        ) from error
