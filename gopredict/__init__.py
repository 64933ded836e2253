"""Predict gene function by propagating ontology labels over combined networks."""

__version__ = "0.1.0"
