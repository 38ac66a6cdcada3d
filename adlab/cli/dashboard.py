"""adlab, with no subcommand."""

import os
import socket
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from adlab.core.errors import AdlabError

EVERYONE = "0.0.0.0"
BLACK_ON_WHITE, USUAL_COLOURS = "\x1b[38;5;16;48;5;231m", "\x1b[0m"
USUAL_PORTS = range(8501, 8521)


def serve(
    context: Context,
    host: Annotated[str | None, Option(help="The address to listen on. The default is this machine only.")] = None,
    port: Annotated[int | None, Option(min=1, max=65535, help="The default is the first free one from 8501.")] = None,
    headless: Annotated[bool, Option("--headless", help="Do not open a browser.")] = False,
    classroom: Annotated[bool, Option("--classroom", help="Serve the local network, and print a QR code.")] = False,
    lessons: Annotated[Path | None, Option(exists=True, file_okay=False, help="A folder of your own lessons.")] = None,
    keep_days: Annotated[
        float | None,
        Option(min=0, help="Days for which an unused upload is kept. The default is 7; 0 keeps it in memory only."),
    ] = None,
) -> None:
    """Explore anomaly detection on tables. With no command, opens the dashboard."""
    if context.invoked_subcommand:
        return
    host = host or (EVERYONE if classroom else "127.0.0.1")
    port = _free_port(host, [port] if port else list(USUAL_PORTS))
    if lessons:
        os.environ["ADLAB_LESSONS"] = str(lessons.resolve())
    if keep_days is not None:
        os.environ["ADLAB_KEEP_DAYS"] = str(keep_days)
    if classroom:
        addresses = [f"http://{address}:{port}" for address in (_own_addresses() if host == EVERYONE else [host])]
        os.environ["ADLAB_CLASSROOM"] = addresses[0]
        for address in addresses:
            print(f"Students join at {address}/class\n{qr_code(f'{address}/class')}", flush=True)
    from adlab.ui.app.server import launch

    launch(host, port, headless)


def qr_code(text: str) -> str:
    """In black on white, whatever the terminal's own colours are. Each character holds two rows."""
    import segno

    rows = [list(row) for row in segno.make_qr(text).matrix_iter()]
    pairs = zip_longest(rows[::2], rows[1::2], fillvalue=[0] * len(rows))
    lines = ("".join(" ▀▄█"[top + 2 * low] for top, low in zip(*pair, strict=True)) for pair in pairs)
    return "\n".join(f"{BLACK_ON_WHITE}{line}{USUAL_COLOURS}" for line in lines)


def _free_port(host: str, ports: list[int]) -> int:
    for port in ports:
        with suppress(OSError):
            socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
            return port
    raise AdlabError(
        f"Cannot listen on {host}, port {ports[0]}: the port is taken, or the address is not this machine's."
    )


def _own_addresses() -> list[str]:
    """Read from the network interfaces, so that nothing is sent. The likeliest for a local network come first."""
    import psutil

    found = [
        entry.address
        for entries in psutil.net_if_addrs().values()
        for entry in entries
        if entry.family == socket.AF_INET
    ]
    usable = [address for address in found if not address.startswith(("127.", "169.254."))]
    return sorted(usable, key=lambda address: not address.startswith(("192.168.", "10.")))[:2] or ["127.0.0.1"]
