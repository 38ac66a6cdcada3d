"""What every other layer uses: errors, catalogues, the frozen base, progress, wording and paths."""
