"""What the server keeps for its visitors: one SQLite database, and their files."""

from adlab.workspace.database import Database
from adlab.workspace.host import Host, host
from adlab.workspace.workspace import Workspace

__all__ = ["Database", "Host", "Workspace", "host"]
