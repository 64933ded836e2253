"""Functions for a genome that has no annotations, from a ranker that is fitted inside the reference."""
