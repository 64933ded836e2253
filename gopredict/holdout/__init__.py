"""Split annotations into a training side and a truth, and work out what a truth asks."""
