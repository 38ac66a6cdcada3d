"""Why a row was flagged, what would clear it, and what kinds of alert there are."""
