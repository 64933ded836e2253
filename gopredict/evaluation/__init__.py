"""Hold-outs, the ground truth that they give, and the metrics."""
