"""Writing a file without ever leaving half of one."""

import secrets
import shutil
from pathlib import Path

from adlab.core.errors import AdlabError


def write_file(path: str | Path, content: bytes | str) -> None:
    """Writes a temporary file and renames it, so that a failed write leaves the earlier file whole."""
    raw = content.encode() if isinstance(content, str) else content
    target = Path(path).resolve()
    partial = target.with_name(f".adlab-{secrets.token_hex(6)}.partial")
    try:
        if Path(path).exists() and not Path(path).is_file():  # a pipe or a device must not be replaced
            Path(path).write_bytes(raw)
            return
        try:
            partial.write_bytes(raw)
            if target.exists():
                shutil.copymode(target, partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise AdlabError(f"Cannot write {path}: {error.strerror}.") from error
