"""A user's file, turned into a table and what its columns mean."""
