"""Questions that take more than one experiment, or more than its scores, to answer."""
