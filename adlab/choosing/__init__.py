"""From a preset and the user's own choices to an experiment."""
