"""Every stage's settings, with their defaults and the values that they allow. Free of numerical imports."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

from gopredict.errors import UserError

SEED = 0
BIASES = ("albias", "hlbias", "plain")
NEGATIVES = ("prior", "prior-same-aspect", "sibling", "annotated", "random", "oracle", "snob", "all", "none")
WEIGHTINGS = ("swsn", "sw", "per-term", "equal")
SCORERS = ("propagation", "learned", "logistic", "prior", "count", "degree", "voting", "homology", "naive")
STUDIES = ("methods", "negatives", "weights", "baselines", "networks")
SOLVERS = ("pcg", "cg", "sbcg")
SPLITS = ("test", "folds", "synthetic", "temporal")
VALIDATIONS = ("auto", "synthetic", "test", "temporal", "earlier")
CUTOFFS = (10, 100, 1000)
# A learned probability is of a gain within these years, by a gene that gains some term of at most this many genes.
YEARS_AHEAD, LARGEST_SPECIFIC_TERM = 4, 300
REFERENCE_CODES = ("experimental", "TAS", "IC")
# A protein's homologues are its best hits below an e-value.
MOST_HITS, MOST_EVALUE = 100, 0.001


def require_choice(value: str, choices: tuple[str, ...], what: str) -> None:
    if value not in choices:
        raise UserError(f"unknown {what} {value!r}: choose from {', '.join(choices)}")


@dataclass(frozen=True)
class Range:
    """Finite numbers between two bounds, of which an open one is left out."""

    low: float | None = None
    high: float | None = None
    low_open: bool = False
    high_open: bool = False

    def require(self, value: Any, what: str, kind: type = int) -> None:
        fits = isinstance(value, Integral if kind is int else Real) and not isinstance(value, bool)
        fits = fits and -math.inf < value < math.inf
        bounds = []
        if self.low is not None:
            fits = fits and (value > self.low if self.low_open else value >= self.low)
            bounds.append(f" {'above' if self.low_open else 'at least'} {self.low:g}")
        if self.high is not None:
            fits = fits and (value < self.high if self.high_open else value <= self.high)
            bounds.append(f" {'below' if self.high_open else 'at most'} {self.high:g}")
        if not fits:
            number = "a whole number" if kind is int else "a finite number"
            raise UserError(f"{what} must be {number}{',' * bool(bounds)}{' and'.join(bounds)}, not {value!r}")


ANY, NOT_NEGATIVE, POSITIVE, SHARE = Range(), Range(0), Range(1), Range(0, 1)
POSITIVE_SHARE = Range(0, 1, low_open=True)


def allowing(default: Any, allowed: Range | tuple[str, ...]) -> Any:
    """A field whose value, or each of whose values, lies in a range or among some choices."""
    return field(default=default, metadata={"allowed": allowed})


@dataclass(frozen=True)
class Settings:
    """Checks each field against its type and what it allows. One text will do for a tuple, and so will a list."""

    def __post_init__(self) -> None:
        for spec in fields(self):
            value, kind, allowed = getattr(self, spec.name), spec.type, spec.metadata.get("allowed", ANY)
            if isinstance(kind, UnionType) and NoneType in get_args(kind) and value is None:
                continue
            if get_origin(kind) is tuple:
                value = tuple(value) if hasattr(value, "__iter__") and not isinstance(value, str) else (value,)
                object.__setattr__(self, spec.name, value)
                if not value and spec.default:
                    raise UserError(f"{spec.name} needs at least one value")
            for item in value if get_origin(kind) is tuple else [value]:
                _check(item, (*get_args(kind), kind)[0], allowed, spec.name)


def _check(value: Any, kind: Any, allowed: Range | tuple[str, ...], name: str) -> None:
    if isinstance(allowed, tuple):
        require_choice(value, allowed, name)
    elif kind in (int, float):
        allowed.require(value, name, kind)
    elif not (value in (True, False) if kind is bool else isinstance(value, kind)):
        raise UserError(f"{name} must be a {kind.__name__}, not {value!r}")


@dataclass(frozen=True)
class NetworkSettings(Settings):
    """Each gene keeps its `top_k` strongest neighbours. `correlation` compares profiles."""

    top_k: int = allowing(100, POSITIVE)
    correlation: str = allowing("pearson", ("pearson", "spearman"))


@dataclass(frozen=True)
class SearchSettings(Settings):
    """The `engine` `auto` is DIAMOND where that is on the path, and else HMMER. Without `paralogues`, only the
    reference is searched, which is all that a new genome needs."""

    engine: str = allowing("auto", ("auto", "diamond", "hmmer"))
    paralogues: bool = True


@dataclass(frozen=True)
class EmbeddingSettings(Settings):
    """`model` is a name on the Hugging Face hub or a folder, and `device` is as PyTorch names it."""

    model: str = "facebook/esm2_t6_8M_UR50D"
    device: str = "cpu"
    precision: str = allowing("auto", ("auto", "float32", "bfloat16"))


@dataclass(frozen=True)
class TermChoice(Settings):
    """Which terms to predict: a list of ids or names, or else those of the aspects within the size range.

    With no `max_size`, it is 300, but a `run` of the learned ranker has no limit. With a reference, a `min_size` of 0
    adds the terms that only the reference has.
    """

    aspects: tuple[str, ...] = ()
    min_size: int = allowing(3, NOT_NEGATIVE)
    max_size: int | None = allowing(None, POSITIVE)
    terms: tuple[str, ...] = ()

    @property
    def largest(self) -> int:
        return self.max_size or LARGEST_SPECIFIC_TERM


@dataclass(frozen=True)
class BiasSettings(Settings):
    """The prior of unlabelled genes and the rule for negatives. A `negative_count` of 0 is a fifth of the genes."""

    bias: str = allowing("albias", BIASES)
    negatives: str = allowing("prior", NEGATIVES)
    pseudocount: float = allowing(0.0, NOT_NEGATIVE)
    growth: float = 0.0
    negative_count: int = allowing(0, NOT_NEGATIVE)
    not_negatives: bool = True
    unlabel_unrelated: bool = False
    seed: int = allowing(SEED, NOT_NEGATIVE)


@dataclass(frozen=True)
class SolveSettings(Settings):
    """`mu` is the trust in the prior over the network, and `tolerance` the largest error in any score."""

    mu: float = allowing(0.5, POSITIVE_SHARE)
    solver: str = allowing("pcg", SOLVERS)
    tolerance: float = allowing(1e-5, Range(0, low_open=True))
    max_iterations: int = allowing(1000, POSITIVE)


@dataclass(frozen=True)
class LearningSettings(Settings):
    """With `iea`, electronic annotations are evidence for the learned ranker. They are never its labels."""

    iea: bool = True
    seed: int = allowing(SEED, NOT_NEGATIVE)


@dataclass(frozen=True)
class Method(Settings):
    """A named pipeline. `scorer` is `propagation`, `learned`, `logistic` or a baseline.

    With no `weighting`, `run` chooses one.
    In comparisons, weights can be fitted with other negatives (`fit_negatives`), and a network left out (`without`).
    """

    name: str
    help: str
    bias: BiasSettings = field(default_factory=BiasSettings)
    weighting: str = allowing("swsn", ("", *WEIGHTINGS))
    scorer: str = allowing("propagation", SCORERS)
    solve: SolveSettings = field(default_factory=SolveSettings)
    learning: LearningSettings = field(default_factory=LearningSettings)
    fit_negatives: str = allowing("", ("", *NEGATIVES))
    without: str = ""

    @property
    def parameters(self) -> dict[str, Any]:
        """The values of all its parts, by the names of their options."""
        return vars(self.bias) | vars(self.solve) | vars(self.learning) | {"weighting": self.weighting}

    def changed(self, values: Mapping[str, Any]) -> Method:
        """With other values for any of its `parameters`. Other names are passed over."""
        parts: dict[str, Any] = {"bias": self.bias, "solve": self.solve, "learning": self.learning}
        parts = {
            name: replace(part, **{key: values[key] for key in vars(part) if key in values})
            for name, part in parts.items()
        }
        return replace(self, weighting=values.get("weighting", self.weighting), **parts)


_NO_PRIOR = BiasSettings("plain", "none")
METHODS = {
    method.name: method
    for method in (
        Method("swsn-albias", "SWSN weights, ALBias priors and prior negatives"),
        Method(
            "genemania", "per-term weights, plain bias, all others negative", BiasSettings("plain", "all"), "per-term"
        ),
        Method("sw-sibling", "SW weights, plain bias, sibling negatives", BiasSettings("plain", "sibling"), "sw"),
        Method("sw-hlbias", "SW weights and HLBias", BiasSettings("hlbias", "none"), "sw"),
        Method("learned", "probabilities from all the evidence, by a ranker trained on real history", scorer="learned"),
        Method("logistic", "a logistic regression for each term on the composite's rows", scorer="logistic"),
        Method("prior", "the ALBias prior, with no network", weighting="equal", scorer="prior"),
        Method("count", "the number of a gene's annotations", _NO_PRIOR, "equal", "count"),
        Method("degree", "the number of a gene's neighbours", _NO_PRIOR, "equal", "degree"),
        Method("voting", "the share of a gene's edge weight that leads to positives", _NO_PRIOR, "equal", "voting"),
        Method(
            "homology", "the bit-score vote of a gene's homologues in the reference", _NO_PRIOR, "equal", "homology"
        ),
        Method("naive", "the term's frequency, the same for all genes", _NO_PRIOR, "equal", "naive"),
    )
}
PROPAGATION = replace(METHODS["swsn-albias"], weighting="")
# `run` turns this into PROPAGATION where the shipped ranker does not apply.
BEST = replace(METHODS["learned"], name="best", weighting="")
# To set one of these, and no method, is to ask for propagation.
OF_PROPAGATION = {*PROPAGATION.parameters, "weights", "tune", "params", "oracle"} - vars(LearningSettings()).keys()


def named_method(method: str | Method) -> Method:
    if isinstance(method, str):
        require_choice(method, tuple(METHODS), "method")
    return METHODS[method] if isinstance(method, str) else method


@dataclass(frozen=True)
class CandidateSettings(Settings):
    """Which genes may be candidates: only the `uncharacterised` ones, which have no label in the term's aspect, or only
    those `among` a list. Dubious ORFs and pseudogenes are left out, unless `dubious`."""

    uncharacterised: bool = False
    among: tuple[str, ...] = ()
    dubious: bool = False


@dataclass(frozen=True)
class ExportSettings(Settings):
    """`top` genes of each term, or all. `new_only` leaves out the known ones. `author` is for the format `cafa`, and
    `taxon` for `gaf`. Without `top` or `new_only`, dubious ORFs stay in."""

    format: str = allowing("tsv", ("tsv", "gaf", "topgo", "term2gene", "gmt", "cafa", "kaggle"))
    top: int | None = allowing(None, POSITIVE)
    aspects: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    new_only: bool = False
    min_score: float | None = None
    author: str = "gopredict"
    taxon: int | None = allowing(None, POSITIVE)
    candidates: CandidateSettings = field(default_factory=CandidateSettings)


@dataclass(frozen=True)
class CafaSettings(Settings):
    """cafaeval's conventions, with its defaults."""

    step: float = allowing(0.01, Range(1e-6, 1, high_open=True))
    normalisation: str = allowing("cafa", ("cafa", "pred", "gt"))
    roots: bool = True
    max_terms: int | None = allowing(None, POSITIVE)


@dataclass(frozen=True)
class EvaluationSettings(Settings):
    """With no `metrics`, the standard ones. `terms` are the terms of interest.

    With no `truth_evidence`, the experimental codes count. `later_reference` allows a reference that is newer than the
    training annotations.
    """

    metrics: tuple[str, ...] = ()
    cutoffs: tuple[int, ...] = allowing(CUTOFFS, POSITIVE)
    aspects: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    all_terms: bool = False
    keep_known: bool = False
    listed_only: bool = False
    propagation: str = allowing("max", ("max", "fill"))
    min_term_size: int = allowing(1, POSITIVE)
    cafa: CafaSettings | None = None
    curves: bool = False
    bootstrap: int = allowing(0, NOT_NEGATIVE)
    seed: int = allowing(SEED, NOT_NEGATIVE)
    truth_evidence: tuple[str, ...] = ()
    exclude_truth_evidence: tuple[str, ...] = ()
    later_reference: bool = False


@dataclass(frozen=True)
class SplitSettings(Settings):
    """`fraction` of the genes is wiped (test) or kept for validation (synthetic). `date` is YYYYMMDD.

    Of the validation genes, `wiped` lose everything and `thinned` lose the share `loss` of their annotations.
    """

    fraction: float = allowing(0.3333, SHARE)
    folds: int = allowing(5, Range(2))
    wiped: float = allowing(0.1, SHARE)
    thinned: float = allowing(0.4, SHARE)
    loss: float = allowing(0.5, SHARE)
    date: int = 0
    seed: int = allowing(SEED, NOT_NEGATIVE)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.wiped + self.thinned > 1:
            raise UserError("the wiped and the thinned shares of the validation genes add up to more than 1")
        if self.date and not (10**7 <= self.date < 10**8 and self.date // 100 % 100 <= 12 and self.date % 100 <= 31):
            raise UserError(f"date must be written YYYYMMDD, such as 20141231, not {self.date}")


_GROWTHS = (0.003125, 0.00625, 0.0125, 0.025, 0.05)


@dataclass(frozen=True)
class TuningSettings(Settings):
    """`metrics` are tabulated beside those of the objective. With `guard`, only a clear gain replaces the defaults."""

    pseudocounts: tuple[float, ...] = allowing((0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512), NOT_NEGATIVE)
    growths: tuple[float, ...] = (*(-growth for growth in reversed(_GROWTHS)), 0, *_GROWTHS)
    mus: tuple[float, ...] = allowing((0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9), POSITIVE_SHARE)
    setting: str = allowing("auto", VALIDATIONS)
    repeats: int = allowing(1, POSITIVE)
    search: str = allowing("joint", ("joint", "two-step"))
    objective: str = "combined"
    cutoffs: tuple[int, ...] = allowing(CUTOFFS, POSITIVE)
    metrics: tuple[str, ...] = ()
    guard: bool = True


@dataclass(frozen=True)
class AdsSettings(Settings):
    """`noise` lists the levels, or else `levels` spreads them from 0 to 1. A `sample` of 0 takes all genes."""

    levels: int = allowing(11, Range(2, 10001))
    noise: tuple[float, ...] = allowing((), SHARE)
    repetitions: int = allowing(1000, POSITIVE)
    negatives_per_gene: int = allowing(4, NOT_NEGATIVE)
    score_mean: float = allowing(1.0, Range(0, 1e6))
    score_sd: float = allowing(0.5, Range(0, 1e6))
    noise_threshold: float = allowing(0.1, POSITIVE_SHARE)
    parents: int = allowing(3, NOT_NEGATIVE)
    sample: int = allowing(1000, NOT_NEGATIVE)
    false_positive_terms: int = allowing(800, POSITIVE)
    min_term_size: int = allowing(10, POSITIVE)
    aspects: tuple[str, ...] = ()
    metrics: tuple[str, ...] = ("all",)
    cutoffs: tuple[int, ...] = allowing(CUTOFFS, POSITIVE)
    seed: int = allowing(SEED, NOT_NEGATIVE)
