"""One operator and three solvers."""
