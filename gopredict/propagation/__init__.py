"""Label propagation: one operator, three solvers, and the baselines beside them."""
