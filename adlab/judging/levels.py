"""How often a claim of the verdict may be made by luck."""

LEVEL = 0.05
RECIPES_TRIED = 13  # The most that `auto` compares on the validation rows, which flatters the one that it keeps.


def level_for_a_lead(part: str) -> float:
    """Tuning can flatter a lead, but never a loss. So only a lead must be clearer outside the test rows."""
    return LEVEL if part == "test" else LEVEL / RECIPES_TRIED
