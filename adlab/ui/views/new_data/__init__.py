"""The parts of the New data page."""
