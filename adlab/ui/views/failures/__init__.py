"""The parts of the Failure cases page."""
