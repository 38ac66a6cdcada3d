"""Is a result any good? The baselines, the tests against them, and the verdict."""
