"""The experiment value, and everything that is a function of it."""
