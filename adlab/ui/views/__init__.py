"""Parts of pages that are too large for a page's file, or that several pages show."""
