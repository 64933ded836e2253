"""Sources that an annotation file holds itself, in its With/From column."""

import re

import numpy as np
import pandas as pd

from gopredict.genes.matching import match, themselves
from gopredict.genes.with_from import DOMAIN, PARTNER_CODES
from gopredict.model.aliases import Aliases
from gopredict.model.annotations import Annotations
from gopredict.model.records import Records

PREFIX = "with-from-"
_FORM = re.compile(r"(UniProtKB:\w+)[-:](\d+|PRO_\d+)")


def cited_sources(train: Annotations, aliases: Aliases) -> list[Records]:
    """The InterPro entries of each gene, and its physical and genetic partners among the organism's own genes."""
    cited = train.citations.keeping(~train.negated[train.citations.row])
    genes, names = np.array(train.genes, object)[train.gene[cited.row]], np.array(cited.names, object)[cited.name]
    is_domain = np.array([name.startswith(DOMAIN) for name in cited.names], bool)[cited.name]
    tables = {"interpro": ("attributes", pd.DataFrame({"gene": genes[is_domain], "feature": names[is_domain]}))}
    partners = sorted(set(names[~is_domain].tolist()))
    whole = ((name, form[1]) for name in partners if (form := _FORM.fullmatch(name)))
    found, own = match(aliases, themselves(partners), whole), set(train.genes)
    others = np.array([gene if (gene := found.get(name)) in own else "" for name in cited.names], object)[cited.name]
    for code, kind in PARTNER_CODES.items():
        rows = train.with_evidence(code)[cited.row] & (others != "") & (others != genes)
        tables[kind] = ("edges", pd.DataFrame({"a": genes[rows], "b": others[rows]}))
    return [
        Records(PREFIX + name, kind, table.drop_duplicates().reset_index(drop=True))
        for name, (kind, table) in tables.items()
        if len(table)
    ]
