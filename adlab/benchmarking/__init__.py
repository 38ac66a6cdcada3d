"""Datasets × preprocessing × detectors × seeds, and what may be concluded from the results."""
