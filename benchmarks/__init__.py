"""Measurements on the full-size public data: python -m benchmarks --data FOLDER [SUITE...]."""
