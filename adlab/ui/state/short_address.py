"""Keeps the address short, because a proxy refuses a long one.

The longest parts of a long query go to the workspace, and the address names them by their digest. A digest always
means the same parts, so a reload and Back show exactly what was on screen.
"""

from collections.abc import Mapping
from urllib.parse import urlencode

from adlab.core.errors import AdlabError
from adlab.workspace import Workspace

KEPT = "kept"
LONGEST = 2000
_ROOM_FOR_DIGEST = 40


def shortened(query: Mapping[str, str], workspace: Workspace) -> dict[str, str]:
    if len(urlencode(query)) < LONGEST:
        return dict(query)
    lengths = {key: len(urlencode({key: text})) + 1 for key, text in query.items()}
    long_parts = {}
    while sum(lengths.values()) > LONGEST - _ROOM_FOR_DIGEST:
        longest = max(lengths, key=lengths.__getitem__)
        long_parts[longest] = query[longest]
        del lengths[longest]
    try:
        digest = workspace.keep_address(query.get("file.digest", ""), long_parts)
    except AdlabError:  # the disk is full, and a long address loses nothing
        return dict(query)
    return {KEPT: digest} | {key: query[key] for key in lengths}


def in_full(query: Mapping[str, str], workspace: Workspace) -> dict[str, str]:
    if KEPT not in query:
        return dict(query)
    long_parts = workspace.address(query[KEPT])
    if long_parts is None:
        raise AdlabError(
            "A part of this address was kept for the browser that made it, and this browser does not have it. "
            "To pass a view on, use the link under “Share”."
        )
    return long_parts | {key: text for key, text in query.items() if key != KEPT}
