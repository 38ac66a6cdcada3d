from collections.abc import Iterator
from contextlib import contextmanager

from adlab.core import progress


@contextmanager
def progress_bar(title: str) -> Iterator[None]:
    """On stderr, and only in a terminal."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(title, total=1)
        with progress.listening(lambda share: bar.update(task, completed=share)):
            yield
