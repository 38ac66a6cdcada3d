"""What belongs to each visitor, on the server's disk: one SQLite database, and the stored files."""
