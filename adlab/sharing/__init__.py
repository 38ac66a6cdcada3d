"""What a user takes away: a link, a saved file, a script, a report and the scored rows."""
