"""The ranker that comes with the package."""

from functools import cache
from pathlib import Path

from gopredict.io.artifacts.store import load
from gopredict.model.ontology import GO_ASPECTS, Ontology
from gopredict.model.ranker import Ranker

PATH = Path(__file__).with_name("shipped.h5")


@cache
def shipped_ranker() -> Ranker:
    return load(PATH, "ranker")


def is_gene_ontology(ontology: Ontology) -> bool:
    return set(ontology.aspect_names) <= set(GO_ASPECTS.values())
