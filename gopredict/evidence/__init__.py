"""From edge lists, profiles and attributes to sparse, symmetric, normalised networks."""
