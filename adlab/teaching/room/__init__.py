"""A live class: the lecturer moves the room, and sees its votes and thresholds."""
