"""The parts of the pages that compare detectors."""
