"""A contest on hidden labels."""
