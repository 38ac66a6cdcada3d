"""All that adlab knows about time: the order of rows, the calendar, windows and events."""
