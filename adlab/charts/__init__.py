"""Plotly figures: arrays in, figure out. A user's text is escaped here, as Plotly reads some HTML."""
