"""Label biases, negatives, network weights, propagation, and the baselines beside it."""
