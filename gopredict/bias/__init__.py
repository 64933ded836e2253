"""Priors and negative examples for each term."""
