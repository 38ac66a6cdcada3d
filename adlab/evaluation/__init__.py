"""From scores and labels to thresholds and figures."""
