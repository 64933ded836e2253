"""Table 3 of Youngs et al.: flops, residual and time of the three solvers."""

import time

import numpy as np

import gopredict as gp
from gopredict.evidence.joining import joined


def measure(bench):
    rows = []
    for dataset, count in (("yeast", 10), ("yeast", 426), ("yeast", 1704), ("human", 10), ("human", 342)):
        folder = bench.run(dataset, "BP")
        composite = gp.load(folder / "composite.h5")
        bias = joined(composite.networks, gp.load(folder / "bias.h5"))[1]
        bias = bias.for_terms(np.linspace(0, len(bias.terms) - 1, count).astype(int))
        for solver in ("cg", "sbcg", "pcg"):
            settings = gp.SolveSettings(solver=solver)
            gp.solve(composite, bias.for_terms([0]), settings)
            start = time.perf_counter()
            effort = gp.solve(composite, bias, settings).effort
            figures = {
                "iterations a term": effort.iterations / count,
                "flops": effort.flops,
                "residual norm": effort.residual_norm,
            }
            rows.append(
                {"data": dataset, "terms": count, "solver": solver, **figures, "seconds": time.perf_counter() - start}
            )
    bench.table("Solvers, each to a largest residual of 1e-5", rows)
