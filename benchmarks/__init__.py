"""Speed, measured side by side with a baseline. Run with `make bench`."""
