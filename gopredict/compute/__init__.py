"""How work is run: compiled kernels, the thread and memory budget, and work units."""
