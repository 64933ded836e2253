"""The stored format, written down. A class may change freely; the format changes only when this file does.

Such a change raises FORMAT_VERSION and adds a step to `migrations`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from pkgutil import resolve_name
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from gopredict.io.artifacts.hdf5 import Attribute, ByRows, Tree

FORMAT_VERSION = 2


class Form(Enum):
    TEXT = "text"
    TEXTS = "text vector"
    JSON = "JSON attribute"
    SPARSE = "sparse matrix"
    ROWS = "float32 matrix, with a checksum for each row"


@dataclass(frozen=True)
class Numbers:
    """An array. With `indexes`, its values must be places in the field of that name."""

    dtype: str
    dimensions: int = 1
    indexes: str = ""


@dataclass(frozen=True)
class Record:
    """A group. `builds` names the class that takes its fields, which is imported only when one is read."""

    builds: str
    fields: dict[str, AnyForm]

    def describes(self, value: Any) -> bool:
        return self.builds == f"{type(value).__module__}:{type(value).__name__}"


@dataclass(frozen=True)
class OneOf:
    """The first of the records that fits; for None, nothing is stored. `attribute` is its name in the class."""

    records: tuple[Record, ...]
    attribute: str = ""


@dataclass(frozen=True)
class Each:
    """A list of records, as numbered groups."""

    record: Record


@dataclass(frozen=True)
class JsonList:
    """A list of records, as one JSON attribute."""

    builds: str
    keys: tuple[str, ...]


AnyForm = Form | Numbers | Record | OneOf | Each | JsonList


def _record(builds: str, **fields: AnyForm) -> Record:
    return Record(f"gopredict.{builds}", fields)


TEXT, TEXTS, JSON, SPARSE, ROWS = Form
INTEGERS, FLAGS = Numbers("int32"), Numbers("bool")

SOURCES = JsonList("gopredict.model.records:SourceReport", ("name", "kind", "rows", "names", "matched", "dropped"))
ALIASES = _record("model.aliases:Aliases", table=TEXT, notes=TEXT)
ONTOLOGY = _record(
    "model.ontology:Ontology",
    ids=TEXTS,
    names=TEXTS,
    aspect_names=TEXTS,
    aspects=Numbers("int16", indexes="aspect_names"),
    roots=FLAGS,
    parents=SPARSE,
    release=TEXT,
    alternatives=JSON,
    replacements=JSON,
    obsolete=TEXTS,
    definitions=TEXT,
)
ANNOTATIONS = _record(
    "model.annotations:Annotations",
    ontology=ONTOLOGY,
    genes=TEXTS,
    aliases=ALIASES,
    evidence_codes=TEXTS,
    gene=Numbers("int32", indexes="genes"),
    term=Numbers("int32", indexes="ontology"),
    evidence=Numbers("int16", indexes="evidence_codes"),
    date=INTEGERS,
    negated=FLAGS,
    accepted=_record("model.evidence:Evidence", include=JSON, exclude=JSON),
    sources=SOURCES,
    citations=_record(
        "model.citations:Citations", names=TEXTS, row=INTEGERS, name=Numbers("int32", indexes="names"), date=INTEGERS
    ),
    taxon=JSON,
    cut=JSON,
)
FOREST = _record(
    "model.ranker:Forest",
    names=TEXTS,
    starts=Numbers("int64"),
    features=Numbers("int32", indexes="names"),
    thresholds=Numbers("float32"),
    children=Numbers("int32", 2),
    leaves=Numbers("float32", 2),
)
_LAYER = _record("model.ranker:Layer", weights=Numbers("float32", 2), biases=Numbers("float32"))
_MODELS = _record(
    "model.ranker:Models",
    screen=FOREST,
    forest=FOREST,
    knees=Numbers("float32"),
    networks=Each(_record("model.ranker:Perceptron", layers=Each(_LAYER))),
    start=JSON,
)
RANKER = _record(
    "model.ranker:Ranker",
    event=TEXT,
    models=OneOf((_MODELS,)),
    calibration=JSON,
    history=JsonList("gopredict.model.ranker:Period", ("taxon", "start", "end")),
)
_REGRESSION = _record("model.ranker:Regression", aspect=TEXT, terms=TEXTS, weights=Numbers("float32", 2))
_CUTOFFS = JsonList("gopredict.model.ranker:Cutoff", ("aspect", "score", "precision", "recall", "proteins"))
_GENOME_RANKER = _record(
    "model.ranker:GenomeRanker",
    ranker=RANKER,
    heads=Each(_record("model.ranker:Heads", layer=_LAYER, regressions=Each(_REGRESSION))),
    cutoffs=_CUTOFFS,
)
REFERENCE = _record(
    "model.reference:Reference",
    annotations=ANNOTATIONS,
    taxa=INTEGERS,
    species=JSON,
    ids=TEXTS,
    proteins=TEXTS,
    sequences=TEXTS,
    vectors=OneOf((_record("model.reference:DonorVectors", vectors=Numbers("float32", 2), model=TEXT, weights=TEXT),)),
    ranker=OneOf((_GENOME_RANKER,)),
)
PROTEINS = _record(
    "model.proteins:Proteins",
    names=TEXTS,
    ids=TEXTS,
    symbols=TEXTS,
    descriptions=TEXTS,
    taxa=INTEGERS,
    lengths=INTEGERS,
)
ALIGNMENTS = _record(
    "model.proteins:Alignments",
    query=INTEGERS,
    target=INTEGERS,
    **dict.fromkeys(["bits", "identity", "coverage"], Numbers("float32")),
)
_SEARCH: dict[str, Any] = {"proteins": PROTEINS, "targets": TEXTS, "engine": TEXT, "key": TEXT, "sources": SOURCES}
_HOMOLOGY = _record(
    "model.proteins:Homology",
    genes=TEXTS,
    paralogues=ALIGNMENTS,
    homologues=ALIGNMENTS,
    engine=TEXT,
    reference=OneOf((REFERENCE,)),
)
_BESIDE_NETWORKS: dict[str, Any] = {
    "anchored": JSON,
    "restricted": JSON,
    "sources": SOURCES,
    "homology": OneOf((_HOMOLOGY,)),
    "vectors": OneOf((_record("model.proteins:GeneVectors", genes=TEXTS, vectors=Numbers("float32", 2), model=TEXT),)),
    "cited": OneOf((_record("model.networks:Cited", checksum=TEXT, top_k=JSON),)),
}
NETWORKS = _record(
    "model.networks:Networks",
    genes=TEXTS,
    aliases=ALIASES,
    names=TEXTS,
    stack=SPARSE,
    weak_edges=JSON,
    **_BESIDE_NETWORKS,
)
LABELS = _record(
    "model.bias:Labels",
    genes=TEXTS,
    aliases=ALIASES,
    listed=FLAGS,
    ontology=ONTOLOGY,
    members=SPARSE,
    leaves=SPARSE,
    terms=Numbers("int32", indexes="ontology"),
    denied=SPARSE,
    electronic=SPARSE,
    latest_date=JSON,
    cited=TEXT,
)
BIAS = _record(
    "model.bias:Bias",
    **LABELS.fields,
    spared=SPARSE,
    settings=_record(
        "settings:BiasSettings",
        bias=TEXT,
        negatives=TEXT,
        **dict.fromkeys(
            ["pseudocount", "growth", "negative_count", "not_negatives", "unlabel_unrelated", "seed"], JSON
        ),
    ),
)
SOLVING = _record("settings:SolveSettings", mu=JSON, solver=TEXT, tolerance=JSON, max_iterations=JSON)
EFFORT = _record(
    "model.scores:Effort",
    **dict.fromkeys(["iterations", "most_iterations", "flops", "residual_norm", "largest_residual"], JSON),
)
# `effort` comes after the scores, because it is known only once they have streamed to the file.
_SCORER: dict[str, Any] = {
    "bias": OneOf((BIAS, LABELS), "labels"),
    "scorer": TEXT,
    "note": TEXT,
    "settings": OneOf((SOLVING,)),
    "reference_date": JSON,
}
_LEARNED = _record("model.ranker:Learned", ranker=RANKER, iea=JSON, weights=JSON)
_ABOUT_SCORES = _SCORER | {"effort": EFFORT}

KINDS = {
    "annotations": ANNOTATIONS,
    "truth": _record("model.truth:Truth", annotations=ANNOTATIONS, scored=TEXTS),
    "reference": REFERENCE,
    "hits": _record("model.proteins:Hits", paralogues=ALIGNMENTS, homologues=ALIGNMENTS, **_SEARCH),
    "embeddings": _record(
        "model.proteins:Embeddings", proteins=PROTEINS, vectors=Numbers("float32", 2), model=TEXT, weights=TEXT
    ),
    "networks": NETWORKS,
    "bias": BIAS,
    "composite": _record(
        "model.networks:Composite",
        networks=NETWORKS,
        method=TEXT,
        network_names=TEXTS,
        weights=Numbers("float64", 2),
        terms=TEXTS,
    ),
    "scores": _record(
        "model.scores:Scores", genes=TEXTS, terms=TEXTS, scores=ROWS, **_ABOUT_SCORES, learned=OneOf((_LEARNED,))
    ),
    "top-scores": _record(
        "model.scores:TopScores",
        genes=TEXTS,
        terms=TEXTS,
        top_genes=Numbers("int32", 2, indexes="genes"),
        top_scores=Numbers("float32", 2),
        ties_cut=INTEGERS,
        **_ABOUT_SCORES,
    ),
    "genome-scores": _record(
        "model.genome:GenomeScores",
        genes=TEXTS,
        terms=TEXTS,
        scores=_record("model.genome:SparseRows", matrix=SPARSE),
        grounds=_record(
            "model.genome:Grounds",
            homologue=INTEGERS,
            identity=Numbers("uint8"),
            witness=INTEGERS,
            **dict.fromkeys(["accessions", "symbols", "species", "witnesses"], TEXTS),
        ),
        taxa=INTEGERS,
        symbols=TEXTS,
        cutoffs=_CUTOFFS,
        bias=OneOf((LABELS,), "labels"),
        scorer=TEXT,
        note=TEXT,
        reference_date=JSON,
    ),
    "ranker": RANKER,
}

# For each command that runs in shards: what joins the units, and one unit's result.
PARTS = {
    "search": (
        _record("evidence.search.search:HitAssembler", **_SEARCH),
        _record("evidence.search.search:Piece", in_reference=JSON, alignments=ALIGNMENTS),
    ),
    "embed": (
        _record("evidence.embed:EmbeddingAssembler", proteins=PROTEINS, model=TEXT, weights=TEXT),
        _record("evidence.embed:Batch", proteins=Numbers("int64"), vectors=Numbers("float32", 2)),
    ),
    "build-networks": (
        _record("evidence.networks:NetworkAssembler", genes=TEXTS, aliases=ALIASES, names=TEXTS, **_BESIDE_NETWORKS),
        _record(
            "evidence.neighbours:Neighbours",
            source=JSON,
            rows=Numbers("int64"),
            counts=INTEGERS,
            genes=Numbers("int64"),
            weights=Numbers("float32"),
            offered=JSON,
        ),
    ),
    "solve": (
        _record("propagation.scoring:ScoreAssembler", **_SCORER, top=JSON),
        _record(
            "propagation.scoring:ScoredBlock",
            scores=Numbers("float32", 2),
            genes=Numbers("int32", 2),
            ties_cut=INTEGERS,
            effort=EFFORT,
        ),
    ),
    "rerank": (
        _record(
            "ranker.rerank:RankingAssembler",
            labels=BIAS,
            learned=_LEARNED,
            settings=SOLVING,
            reference_date=JSON,
            parents=SPARSE,
            wanted=INTEGERS,
        ),
        _record("ranker.rerank:RankedBlock", scores=Numbers("float32", 2)),
    ),
    "tune": (
        _record(
            "studies.tuning.search:TuningAssembler",
            settings=_record(
                "settings:TuningSettings",
                **dict.fromkeys(["pseudocounts", "growths", "mus", "repeats", "cutoffs", "metrics", "guard"], JSON),
                **dict.fromkeys(["setting", "search", "objective"], TEXT),
            ),
            validation=TEXT,
            metrics=TEXTS,
            directions=TEXTS,
        ),
        _record(
            "studies.tuning.choice:GridScores",
            repeat=JSON,
            points=Numbers("float64", 2),
            values=Numbers("float64", 2),
            precisions=Numbers("float64", 2),
            clusters=INTEGERS,
        ),
    ),
    "ads": (
        _record("studies.ads.series:SeriesAssembler", aspects=TEXT, metrics=TEXTS, directions=TEXTS),
        _record(
            "studies.ads.series:SetScores",
            name=TEXT,
            noise=JSON,
            repetitions=Numbers("int64"),
            reached=Numbers("float64"),
            values=Numbers("float64", 2),
        ),
    ),
}


def nodes_of(value: Any, record: Record) -> Iterator[tuple[str, Any]]:
    """The value's stored fields, for `write_tree`. Each is looked up only when its turn comes."""
    for name, form in record.fields.items():
        field = getattr(value, getattr(form, "attribute", "") or name)
        if field is not None:
            yield name, _node(field, form)


def _node(value: Any, form: AnyForm) -> Any:
    if isinstance(form, OneOf):
        return nodes_of(
            value, next(record for record in form.records if isinstance(value, resolve_name(record.builds)))
        )
    if isinstance(form, Each):
        return ((str(number), nodes_of(item, form.record)) for number, item in enumerate(value))
    if isinstance(form, Record):
        return nodes_of(value, form)
    if isinstance(form, Numbers):
        return np.asarray(value, form.dtype)
    if isinstance(form, JsonList):
        return Attribute([{key: getattr(item, key) for key in form.keys} for item in value])
    if form is SPARSE:
        parts = {"data": value.data, "indices": value.indices, "indptr": value.indptr, "shape": np.array(value.shape)}
        return iter(parts.items())
    return {JSON: Attribute, ROWS: ByRows, TEXTS: list, TEXT: str}[form](value)


def value_of(tree: Tree, record: Record) -> Any:
    """Raises ValueError where the tree does not hold together, since kernels trust what they are given."""
    values = {
        getattr(form, "attribute", "") or name: _value(tree.get(name) if isinstance(form, OneOf) else tree[name], form)
        for name, form in record.fields.items()
    }
    for name, form in record.fields.items():
        if isinstance(form, Numbers) and form.indexes:
            # Rows of a matrix are padded with -1.
            outside = (values[name] < 1 - form.dimensions) | (values[name] >= len(values[form.indexes]))
            if outside.any():
                raise ValueError(f"{name} points outside {form.indexes}")
    return resolve_name(record.builds)(**values)


def _value(node: Any, form: AnyForm) -> Any:
    if isinstance(form, OneOf):
        fitting = [record for record in form.records if node and record.fields.keys() <= node.keys()]
        return node and value_of(node, (fitting or form.records)[0])
    if isinstance(form, Each):
        return [value_of(node[str(number)], form.record) for number in range(len(node))]
    if isinstance(form, Record):
        return value_of(node, form)
    if isinstance(form, Numbers):
        return np.asarray(node, form.dtype)
    if isinstance(form, JsonList):
        return [resolve_name(form.builds)(**item) for item in node]
    if form is SPARSE:
        matrix = csr_array((node["data"], node["indices"], node["indptr"]), tuple(node["shape"]))
        matrix.check_format()
        return matrix
    return tuple(node) if form is JSON and isinstance(node, list) else node
