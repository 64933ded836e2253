"""The evaluate stage: line predictions up with a truth, and tabulate the metrics."""
