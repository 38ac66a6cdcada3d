"""Where the app's own files lie, in a checkout or an installed wheel, and where the user's go."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parents[1]
ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
DATA = ROOT / "data"


def user_data() -> Path:
    return Path(os.environ.get("ADLAB_HOME") or platformdirs.user_data_path("adlab"))


def user_cache() -> Path:
    return Path(os.environ.get("ADLAB_HOME") or platformdirs.user_cache_path("adlab"))
