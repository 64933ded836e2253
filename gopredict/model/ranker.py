"""The learned ranker as a value."""

from dataclasses import dataclass, field

from gopredict.errors import UserError
from gopredict.model.arrays import Array


@dataclass(frozen=True, eq=False)
class Forest:
    """Boosted trees over the named `features`. Tree t has the nodes from `starts[t]`, each after its children, and
    row t of `leaves`.

    A pair goes to the first of a node's `children` if its feature is at most the threshold. A child is a node's
    number within the tree, or a leaf's with its bits flipped.
    """

    names: list[str]
    starts: Array
    features: Array
    thresholds: Array
    children: Array
    leaves: Array


@dataclass(frozen=True, eq=False)
class Layer:
    weights: Array
    biases: Array


@dataclass(frozen=True, eq=False)
class Perceptron:
    layers: list[Layer]


@dataclass(frozen=True, eq=False)
class Models:
    """A small forest, the `screen`, scores every pair. The `forest` and the `networks` score the promising ones again,
    the networks from log(1 + feature / knee). All give log-odds above `start`."""

    screen: Forest
    forest: Forest
    knees: Array
    networks: list[Perceptron]
    start: float


@dataclass(frozen=True)
class Period:
    """Years of one species' history that a ranker learned from. Dates are YYYYMMDD, and an unknown taxon is 0."""

    taxon: int
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Ranker:
    """With no `models`, the propagation score stands in for them. `calibration` has each aspect's curve, and `event`
    says what its probabilities are of."""

    event: str
    models: Models | None
    calibration: dict[str, list[float]]
    history: list[Period] = field(default_factory=list)

    def curve(self, aspect: str) -> list[float]:
        if aspect not in self.calibration:
            raise UserError(f"the ranker has no model of {aspect}, only of {', '.join(self.calibration)}")
        return self.calibration[aspect]


@dataclass(frozen=True, eq=False)
class Regression:
    """`weights` has a column for each of an aspect's common `terms`."""

    aspect: str
    terms: list[str]
    weights: Array


@dataclass(frozen=True, eq=False)
class Heads:
    """Regressions on the outputs of one `layer`, which is applied to a protein's vector."""

    layer: Layer
    regressions: list[Regression]

    def of(self, aspect: str) -> Regression:
        return next(one for one in self.regressions if one.aspect == aspect)


@dataclass(frozen=True)
class Cutoff:
    """The score with the best F-measure on some of the reference's `proteins`. With none, nothing was measured."""

    aspect: str
    score: float
    precision: float
    recall: float
    proteins: int

    def __str__(self) -> str:
        if not self.proteins:
            return f"{self.aspect}: the cut-off is {self.score}, since the reference is too small to choose one"
        return (
            f"{self.aspect}: the cut-off is {self.score}. On {self.proteins:,} held-out proteins of the reference, it "
            f"gave a precision of {self.precision:.0%} and a recall of {self.recall:.0%}, counting general terms too"
        )


@dataclass(frozen=True, eq=False)
class GenomeRanker:
    """For genomes with no annotations. The `heads` are on a sequence's composition and, if any, on its embedding."""

    ranker: Ranker
    heads: list[Heads]
    cutoffs: list[Cutoff]


@dataclass(frozen=True, eq=False)
class Learned:
    """What scores keep of their making, so that any later release can explain them. `weights` are the networks',
    or empty where they were fitted."""

    ranker: Ranker
    iea: bool
    weights: dict[str, float]
