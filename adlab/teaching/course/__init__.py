"""A course: its members, their work, the assignments and the grades."""
