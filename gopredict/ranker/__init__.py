"""The learned ranker: feature providers, training and calibration."""
