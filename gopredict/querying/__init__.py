"""From scores to experiments: candidates for a gene list, the reasons for each, and how far to trust them."""
