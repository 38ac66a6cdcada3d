class AdlabError(Exception):
    """A refusal in plain words: what is wrong, and what to do next."""
