"""Puts grades into the gradebook that Moodle or Canvas has exported."""

import pandas as pd


def fill_in(grades: pd.DataFrame, key: str) -> None:
    """`grades` has a row for each member: "Name", "Student ID", and columns of numbers."""
