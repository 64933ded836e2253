"""Network weights, and the composite network."""
