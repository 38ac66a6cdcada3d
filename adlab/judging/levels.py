"""How often a claim of the verdict may be made by luck."""

LEVEL = 0.05
RECIPES_TRIED = 13  # The most that `auto` compares on the validation rows, which flatters the one that it keeps.
