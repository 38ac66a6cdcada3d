"""Lessons: data files, and the figures that their questions and goals refer to."""
