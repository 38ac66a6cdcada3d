"""What the lecturer and the students see of a class."""
