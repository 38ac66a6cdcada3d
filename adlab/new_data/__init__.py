"""The model file, and new rows scored with it."""
