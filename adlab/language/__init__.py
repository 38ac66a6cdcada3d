"""One small language for formulas, filters and rules. A text is parsed by a grammar, and never run as code."""
