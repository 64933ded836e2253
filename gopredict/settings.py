"""Every stage's settings and their defaults. Free of numerical imports, so that the command line can use it."""

from dataclasses import dataclass, field

from gopredict.errors import UserError

SEED = 0
BIASES = ("albias", "hlbias", "plain")
NEGATIVES = ("prior", "prior-same-aspect", "sibling", "annotated", "random", "oracle", "snob", "all", "none")
WEIGHTINGS = ("swsn", "sw", "per-term", "equal")
STUDIES = ("methods", "negatives", "weights", "baselines", "networks")
SOLVERS = ("pcg", "cg", "sbcg")


def require_choice(value: str, choices: tuple[str, ...], what: str) -> None:
    if value not in choices:
        raise UserError(f"unknown {what} {value!r}: choose from {', '.join(choices)}")


@dataclass(frozen=True)
class NetworkSettings:
    top_k: int = 100
    correlation: str = "pearson"


@dataclass(frozen=True)
class TermChoice:
    """Which terms to predict: a list of ids or names, or else those of the aspects within the size range."""

    aspects: tuple[str, ...] = ()
    min_size: int = 3
    max_size: int = 300
    terms: tuple[str, ...] = ()


@dataclass(frozen=True)
class BiasSettings:
    bias: str = "albias"
    negatives: str = "prior"
    pseudocount: float = 0.0
    growth: float = 0.0
    negative_count: int = 0
    not_negatives: bool = True
    unlabel_unrelated: bool = False
    seed: int = SEED

    def __post_init__(self) -> None:
        require_choice(self.bias, BIASES, "bias")
        require_choice(self.negatives, NEGATIVES, "rule for negatives")
        if not (0 <= self.pseudocount < float("inf") and abs(self.growth) < float("inf")):
            raise UserError("the pseudocount must be 0 or more, and the growth finite")


@dataclass(frozen=True)
class SolveSettings:
    mu: float = 0.5
    solver: str = "pcg"
    tolerance: float = 1e-5
    max_iterations: int = 1000

    def __post_init__(self) -> None:
        require_choice(self.solver, SOLVERS, "solver")
        if not (0 < self.mu <= 1 and self.tolerance > 0):
            raise UserError("mu must be above 0 and at most 1, and the tolerance above 0")


@dataclass(frozen=True)
class LearningSettings:
    iea: bool = True
    seed: int = SEED


@dataclass(frozen=True)
class Method:
    """A named pipeline. `scorer` is `propagation`, `learned`, `logistic` or a baseline.

    In comparisons, weights can be fitted with other negatives (`fit_negatives`), and a network left out (`without`).
    """

    help: str
    bias: BiasSettings = field(default_factory=BiasSettings)
    weighting: str = "swsn"
    scorer: str = "propagation"
    solve: SolveSettings = field(default_factory=SolveSettings)
    learning: LearningSettings = field(default_factory=LearningSettings)
    fit_negatives: str = ""
    without: str = ""

    def __post_init__(self) -> None:
        require_choice(self.weighting, WEIGHTINGS, "weighting")
        require_choice(self.fit_negatives or "prior", NEGATIVES, "rule for negatives")


_NO_PRIOR = BiasSettings("plain", "none")
METHODS = {
    "swsn-albias": Method("SWSN weights, ALBias priors and prior negatives"),
    "genemania": Method("per-term weights, plain bias, all others negative", BiasSettings("plain", "all"), "per-term"),
    "sw-sibling": Method("SW weights, plain bias, sibling negatives", BiasSettings("plain", "sibling"), "sw"),
    "sw-hlbias": Method("SW weights and HLBias", BiasSettings("hlbias", "none"), "sw"),
    "learned": Method("swsn-albias, reranked by gradient boosting", scorer="learned"),
    "logistic": Method("a logistic regression for each term on the composite's rows", scorer="logistic"),
    "prior": Method("the ALBias prior, with no network", weighting="equal", scorer="prior"),
    "count": Method("the number of a gene's annotations", _NO_PRIOR, "equal", "count"),
    "degree": Method("the number of a gene's neighbours", _NO_PRIOR, "equal", "degree"),
    "voting": Method("the share of a gene's edge weight that leads to positives", _NO_PRIOR, "equal", "voting"),
}
DEFAULT_METHOD = "swsn-albias"


@dataclass(frozen=True)
class CafaSettings:
    """cafaeval's conventions, with its defaults."""

    step: float = 0.01
    normalisation: str = "cafa"
    roots: bool = True
    max_terms: int | None = None


@dataclass(frozen=True)
class EvaluationSettings:
    """With no `metrics`, the standard ones. `terms` are the terms of interest."""

    metrics: tuple[str, ...] = ()
    cutoffs: tuple[int, ...] = (10, 100, 1000)
    aspects: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    all_terms: bool = False
    keep_known: bool = False
    listed_only: bool = False
    propagation: str = "max"
    min_term_size: int = 1
    cafa: CafaSettings | None = None
    curves: bool = False
    bootstrap: int = 0
    seed: int = SEED


SPLITS = ("test", "folds", "synthetic", "temporal")


@dataclass(frozen=True)
class SplitSettings:
    """`fraction` of the genes is wiped (test) or kept for validation (synthetic).

    Of the validation genes, `wiped` lose everything and `thinned` lose the share `loss` of their annotations.
    """

    fraction: float = 0.3333
    folds: int = 5
    wiped: float = 0.1
    thinned: float = 0.4
    loss: float = 0.5
    date: int = 0
    seed: int = SEED

    def __post_init__(self) -> None:
        if self.wiped + self.thinned > 1:
            raise UserError("the wiped and the thinned shares of the validation genes add up to more than 1")


VALIDATIONS = ("auto", "synthetic", "test", "temporal", "earlier")


@dataclass(frozen=True)
class TuningSettings:
    """`metrics` are tabulated beside the draft's. With `guard`, only a clear gain replaces the null parameters."""

    pseudocounts: tuple[float, ...] = (0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512)
    growths: tuple[float, ...] = (
        -0.05,
        -0.025,
        -0.0125,
        -0.00625,
        -0.003125,
        0,
        0.003125,
        0.00625,
        0.0125,
        0.025,
        0.05,
    )
    mus: tuple[float, ...] = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
    setting: str = "auto"
    repeats: int = 1
    search: str = "joint"
    objective: str = "combined"
    cutoffs: tuple[int, ...] = (10, 100, 1000)
    metrics: tuple[str, ...] = ()
    guard: bool = True

    def __post_init__(self) -> None:
        require_choice(self.setting, VALIDATIONS, "validation")
        require_choice(self.search, ("joint", "two-step"), "search")
        for mu in self.mus:
            SolveSettings(mu)


@dataclass(frozen=True)
class AdsSettings:
    levels: int = 11
    noise: tuple[float, ...] = ()
    repetitions: int = 1000
    negatives_per_gene: int = 4
    score_mean: float = 1.0
    score_sd: float = 0.5
    noise_threshold: float = 0.1
    parents: int = 3
    sample: int = 1000
    false_positive_terms: int = 800
    min_term_size: int = 10
    aspects: tuple[str, ...] = ()
    metrics: tuple[str, ...] = ("all",)
    cutoffs: tuple[int, ...] = (10, 100, 1000)
    seed: int = SEED
