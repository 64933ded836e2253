"""Gene identifiers, and the annotations that are read under them."""
