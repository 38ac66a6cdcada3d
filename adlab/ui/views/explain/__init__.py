"""The parts of the Explain page, and of How detectors work."""
