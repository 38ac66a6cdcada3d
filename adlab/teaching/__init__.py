"""Lessons, the challenge and the failure cases."""
