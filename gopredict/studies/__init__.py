"""Measurements: evaluate, compare, tune and ads."""
