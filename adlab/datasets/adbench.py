"""ADBench's classical sets, which reach the user's cache only on request."""

import tomllib
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from adlab.core import progress
from adlab.core.catalogue import Entry
from adlab.core.errors import AdlabError
from adlab.core.paths import DATA, user_cache
from adlab.datasets.dataset import Dataset
from adlab.datasets.own import from_table, read_path
from adlab.reading.choices import Reading

URL = (
    "https://raw.githubusercontent.com/Minqi824/ADBench/"
    "3dac8221081e190f157d78e93bfa8867f90d0965/adbench/datasets/Classical/"
)
CREDIT = "ADBench (Han et al. 2022), which gathers it from its original creators."
FILES: dict[str, dict[str, str]] = tomllib.loads((DATA / "adbench.toml").read_text("utf-8"))


def folder() -> Path:
    return user_cache() / "adbench"


def short_name(file: str) -> str:
    return file.partition("_")[2].removesuffix(".npz")


def download(url: str = URL) -> Path:
    import pooch

    def fetch(file: str) -> None:
        try:
            pooch.retrieve(url + file, f"sha256:{FILES[file]['sha256']}", file, folder())
        except ValueError as error:
            raise AdlabError(f"{file} does not match its checksum, and was not kept.") from error
        except OSError as error:
            raise AdlabError(f"Could not download {file} ({error}). Run it again to go on from there.") from error

    pooch.get_logger().setLevel("WARNING")
    progress.each(fetch, list(FILES))
    return folder()


def _load(file: str) -> Dataset:
    if not (folder() / file).is_file():
        raise AdlabError("This ADBench set is not on this machine. Fetch the sets with: adlab download")
    data = from_table(read_path(folder() / file, Reading()))
    return replace(data, title=f"ADBench {short_name(file)}", credit=CREDIT, source=None, notes=())


@dataclass(frozen=True)
class Download(Entry[Dataset]):
    file: str = ""

    @property
    def available(self) -> bool:
        return (folder() / self.file).is_file()


ADBENCH = [
    Download(
        f"adbench-{name.lower()}",
        f"ADBench {name}",
        f"Domain: {FILES[file]['domain']}.",
        partial(_load, file),
        (),
        file,
    )
    for file, name in sorted(((file, short_name(file)) for file in FILES), key=lambda pair: pair[1].lower())
]
