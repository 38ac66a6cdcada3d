"""What the person who runs the server can set in its environment."""

import os
import secrets

CACHE_BYTES = int(os.environ.get("ADLAB_CACHE_MB", 500)) * 2**20
UPLOAD_BYTES = int(os.environ.get("ADLAB_UPLOAD_MB", 2000)) * 2**20
VISITOR_BYTES = int(os.environ.get("ADLAB_VISITOR_MB", 1000)) * 2**20
DISK_BYTES = int(os.environ.get("ADLAB_DISK_MB", 10_000)) * 2**20
USUAL_KEEP_DAYS = 7


def keep_days() -> float:
    return float(os.environ.get("ADLAB_KEEP_DAYS", USUAL_KEEP_DAYS))


def readable_secret(groups: int) -> str:
    return "-".join("".join(secrets.choice("abcdefghjkmnpqrstuvwxyz23456789") for _ in range(4)) for _ in range(groups))


PASSPHRASE_IS_GENERATED = not os.environ.get("ADLAB_PASSPHRASE")
PASSPHRASE = os.environ.get("ADLAB_PASSPHRASE") or readable_secret(3)
