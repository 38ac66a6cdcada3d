"""What the person who runs the server can set in its environment."""

import os
import secrets

CACHE_BYTES = int(os.environ.get("ADLAB_CACHE_MB", 500)) * 2**20
UPLOAD_BYTES = int(os.environ.get("ADLAB_UPLOAD_MB", 2000)) * 2**20


def readable_secret(groups: int) -> str:
    return "-".join("".join(secrets.choice("abcdefghjkmnpqrstuvwxyz23456789") for _ in range(4)) for _ in range(groups))


PASSPHRASE = os.environ.get("ADLAB_PASSPHRASE") or readable_secret(3)
