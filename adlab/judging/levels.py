"""How often a claim of the verdict may be made by luck."""

LEVEL = 0.05
RECIPES_TRIED = 13  # The most that `auto` compares on the validation rows, which flatters the one that it keeps.


def level_for_a_lead(part: str) -> float:
    """Returns the significance level that a lead must reach on this part of the rows.

    It is stricter outside the test rows, because tuning can make a lead look larger. Tuning does not do that to a loss,
    so a loss needs no stricter level.
    """
    return LEVEL if part == "test" else LEVEL / RECIPES_TRIED
