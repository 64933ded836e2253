"""The Artificial Dilution Series of Plyusnin et al. (2019): a test of evaluation metrics."""
