"""A composite network, ready to solve for any right-hand sides."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gopredict.compute.lanes import WIDTH
from gopredict.compute.panels import as_panel, rows_of_panel
from gopredict.errors import UserError, examples
from gopredict.model.arrays import Array, pick, positions
from gopredict.model.networks import Composite, Networks
from gopredict.model.scores import Effort
from gopredict.propagation.solvers.cg import cg
from gopredict.propagation.solvers.graph import Graph
from gopredict.propagation.solvers.operator import Operator
from gopredict.propagation.solvers.pcg import pcg
from gopredict.settings import SolveSettings


@dataclass(frozen=True)
class Propagator:
    """`weights` is networks x terms, or None where one network serves all terms."""

    graph: Graph
    weights: Array | None
    settings: SolveSettings

    @classmethod
    def of(cls, composite: Composite, networks: Networks, terms: Sequence[str], settings: SolveSettings) -> Propagator:
        """`networks` are the composite's, joined with the labels."""
        if not composite.terms:
            return cls(Graph.of(networks), None, settings)
        rows = positions(terms, composite.terms)
        if (rows < 0).any():
            missing = examples(pick(terms, np.flatnonzero(rows < 0)))
            raise UserError(f"the composite has per-term weights, but none for {missing}: combine with the same bias")
        if settings.solver == "sbcg":
            raise UserError("sbcg needs one matrix for all terms, which per-term weights do not give")
        return cls(Graph.of(networks), composite.weights[rows].T, settings)

    @cached_property
    def precision(self) -> type:
        """float32 where its rounding stays well below the tolerance."""
        diagonal = 1 + (1 - self.settings.mu) / self.settings.mu * min(2, self.graph.degrees.max(initial=0))
        enough = 4 * np.finfo(np.float32).eps * diagonal < self.settings.tolerance
        return np.float32 if enough and self.settings.solver == "pcg" else np.float64

    def operator(self, terms: slice | Array) -> Operator:
        if self.weights is None:
            return self._shared
        return Operator.of(self.graph, self.weights[:, terms], self.settings.mu, self.precision)

    @cached_property
    def _shared(self) -> Operator:
        return Operator.of(self.graph, None, self.settings.mu, self.precision)

    def solve(self, targets: Array, terms: slice | Array = slice(0, WIDTH)) -> tuple[Array, Effort]:
        """Solve a panel or, with sbcg, any number of columns. `terms` chooses each column's weights."""
        operator, order = self.operator(terms), self.graph.order
        if self.settings.solver == "sbcg":
            from gopredict.propagation.solvers.sbcg import sbcg

            solution, effort = sbcg(operator, targets[order].astype(float), self.settings)
            return solution[self.graph.places], effort
        targets = targets if targets.dtype == self.precision else as_panel(targets, self.precision)
        solution, effort = (pcg if self.settings.solver == "pcg" else cg)(
            operator, rows_of_panel(targets, order), self.settings
        )
        return rows_of_panel(solution, self.graph.places), effort

    def diagonal(self, genes: Array, columns: Array, terms: slice) -> Array:
        return self.operator(terms).diagonal[self.graph.places[genes], columns]

    def inverse_rows(self, genes: Array, terms: slice | Array = slice(0, WIDTH)) -> Array:
        """A panel whose columns say how much each gene's label bias counts in the given genes' scores."""
        units = np.zeros((len(self.graph.degrees), WIDTH), np.float32)
        units[genes, np.arange(len(genes))] = 1
        return self.solve(units, terms)[0]
