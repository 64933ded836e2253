"""Scores from supervised models: the learned ranker, and the logistic regression that it is compared with."""
