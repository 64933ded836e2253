"""The one metric library, shared by evaluate, compare, tune and ads. Metrics are defined in `catalogue`."""
