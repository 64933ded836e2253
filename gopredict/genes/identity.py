"""Which rows of an annotation file are of one gene. An id outranks a symbol."""

import logging
import re

import numpy as np
import pandas as pd

from gopredict.errors import examples
from gopredict.model.namespaces import UNIPROT_ACCESSION

log = logging.getLogger(__name__)
# A gene has one id of these kinds, so two of them are two genes.
_LOCUS_ID = re.compile(
    r"\d+|(MGI|HGNC|RGD|locus):\d+|S\d{9}|WBGene\d+|FBgn\d+|ZDB-GENE-.*|DDB_G\d+|ENS[A-Z]*G\d+|AT[1-5CM]G\d{5}"
    r"|(LOC_)?Os\d\dg\d+|Zm\d+[a-z]+\d+|Y[A-P][LR]\d{3}[CW](-[A-Z])?|SP[ABC][CP].+\.\d+c?"
)
# It has many accessions of proteins and transcripts, and its symbol is what joins them.
_ACCESSION = re.compile(UNIPROT_ACCESSION.pattern + r"|ENS[A-Z]*[PT]\d.*|[ANWXY][MPR]_\d.*|URS.*")


def gene_symbols(rows: pd.DataFrame, name: str, of_loci: bool = False) -> pd.Series:
    """A gene's name for each distinct row of `database`, `id` and `symbol`, which occurs `count` times.

    An id with several symbols gets its commonest. Loci that share a symbol are named by their ids.
    `of_loci` says that all the ids are of loci, whatever they look like.
    """
    rows = rows.assign(nameless=(rows["symbol"] == "") | (rows["symbol"] == rows["id"]))
    keys = ["database", "id"]
    best = rows.sort_values(["nameless", "count", "symbol"], ascending=[True, False, True]).drop_duplicates(keys)
    symbols = best["symbol"].where(best["symbol"] != "", best["id"])
    # Two databases may give one number to different genes.
    clashes = best["nameless"] & best["id"].str.isdecimal() & best["id"].duplicated(keep=False)
    best = best.assign(symbol=symbols.where(~clashes, best["database"] + ":" + best["id"]))
    is_locus = np.array([of_loci or bool(_LOCUS_ID.fullmatch(id)) for id in best["id"].tolist()], bool)
    is_locus &= (best["database"] != "PR").to_numpy(bool)
    unclear = best[~is_locus & ~best["id"].str.fullmatch(_ACCESSION.pattern).to_numpy(bool)]
    loci, unclear = (own[own.duplicated(["database", "symbol"], keep=False)] for own in (best[is_locus], unclear))
    if len(loci):
        log.warning(
            "%s: genes that share a symbol stay apart, under their ids: %s", name, examples(loci["symbol"].unique())
        )
        best.loc[loci.index, "symbol"] = loci["id"]
    if len(unclear):
        shared = examples(unclear["symbol"].unique())
        log.warning("%s: ids that share a symbol count as one gene (%s); `key=id` keeps them apart", name, shared)
    return rows[keys].merge(best, on=keys, how="left")["symbol"].set_axis(rows.index)
