"""Build annotations from a label table."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from gopredict.annotating.grouping import with_alias_tables
from gopredict.annotating.matching import gene_names, term_positions
from gopredict.errors import UserError, examples
from gopredict.model.aliases import Aliases, Entry, Tier, require_shared_names
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, positions
from gopredict.model.evidence import CODES, TRUTH_EVIDENCE, UNSTATED, Evidence
from gopredict.model.ontology import Ontology
from gopredict.model.records import Records
from gopredict.settings import require_choice

log = logging.getLogger(__name__)


def annotate(
    labels: Records,
    ontology: Ontology | None = None,
    ids: Sequence[Records] = (),
    evidence: Evidence | None = None,
    key: str = "symbol",
    genes: Sequence[str] = (),
) -> Annotations:
    """Training annotations. With no ontology, the terms are flat gene sets."""
    require_choice(key, ("symbol", "id"), "key")
    labels, ids = labels.copy(), [table.copy() for table in ids]
    ontology = ontology or _flat_ontology(labels)
    if "object_id" in labels.table:
        aliases = _name_genes(labels, ids, key)
    else:
        _rename(labels, gene_names(labels, ["gene"], Aliases()))
        aliases = with_alias_tables(Aliases.of_names(labels.distinct("gene")), ids)
    if genes:
        wanted = set(filter(None, aliases.resolve(genes)))
        require_shared_names("the gene list", genes, labels.origin, labels.distinct("gene"), len(wanted))
        labels.drop(labels.each("gene", lambda gene: gene not in wanted, bool), "not in the gene list")
    annotations = _assemble(labels, ontology, aliases, evidence or Evidence())
    return replace(annotations, sources=[labels.report(), *(table.report() for table in ids)])


def annotate_later(
    labels: Records, ontology: Ontology | None, aliases: Aliases, evidence: Evidence = TRUTH_EVIDENCE
) -> Annotations:
    """Another file's annotations under the gene names in use. Object ids come first, since symbols change."""
    labels = labels.copy()
    if "object_id" not in labels.table:
        _rename(labels, gene_names(labels, ["gene"], aliases))
    else:
        symbols = _symbols(labels)
        by_id = _resolved(labels.table["object_id"], aliases, Tier.TABLE_ID)
        by_symbol = _resolved(symbols, aliases, Tier.TABLE_ID)
        labels.table = labels.table.assign(gene=by_id.fillna(by_symbol).fillna(symbols).astype("category"))
    annotations = _assemble(labels, ontology or _flat_ontology(labels), aliases, evidence)
    new = [gene for gene in annotations.genes if gene not in aliases.exact]
    if aliases.table:
        labels.names, labels.matched = len(annotations.genes), len(annotations.genes) - len(new)
    own = [(gene, gene, Tier.NAME) for gene in new] if aliases.table else _own_aliases(labels.table)
    return replace(annotations, aliases=aliases.extended(own), sources=[labels.report()])


def renamed_as(annotations: Annotations, aliases: Aliases) -> Annotations:
    """Annotations that were read by themselves, under the gene names in use. Object ids come first here too."""
    if not aliases.table:
        return annotations
    ids = [(name, gene) for name, gene, tier in annotations.aliases.entries() if tier == Tier.OBJECT_ID]
    by_id = {gene: hit for (_, gene), hit in zip(ids, aliases.resolve([name for name, _ in ids], Tier.TABLE_ID)) if hit}
    by_name = aliases.resolve(annotations.genes, Tier.TABLE_ID)
    names = [by_id.get(gene) or hit or gene for gene, hit in zip(annotations.genes, by_name)]
    genes = sorted(set(names))
    known = aliases.extended_by_names(genes)
    return replace(annotations, genes=genes, gene=positions(names, genes)[annotations.gene], aliases=known)


def _resolved(names: pd.Series, aliases: Aliases, weakest: Tier) -> pd.Series:
    distinct = names.unique().tolist()
    found = {name: gene for name, gene in zip(distinct, aliases.resolve(distinct, weakest)) if gene}
    return names.astype(object).map(found).astype(object)


def _symbols(labels: Records) -> pd.Series:
    ids = labels.table["object_id"].astype(object)
    symbols = labels.table.get("gene", ids).astype(object)
    return symbols.where(symbols != "", ids)


def _name_genes(labels: Records, ids: Sequence[Records], key: str) -> Aliases:
    """Set the gene column, and gather the file's own aliases and then the tables'."""
    object_ids, symbols = labels.table["object_id"].astype(object), _symbols(labels)
    if key == "symbol" and "gene" not in labels.table and ids:
        # GPAD and gene2go carry no symbols, so the alias tables give them.
        symbols = _resolved(object_ids, with_alias_tables(Aliases(), ids), Tier.TABLE_ID).fillna(object_ids)
    names = object_ids if key == "id" else symbols
    labels.table = labels.table.assign(gene=names.astype("category"), symbol=symbols.astype("category"))
    # Rows are only dropped here: the file's own spelling is the name.
    gene_names(labels, ["gene"], Aliases())
    return with_alias_tables(Aliases.of(_own_aliases(labels.table)), ids)


def _own_aliases(table: pd.DataFrame) -> Iterator[Entry]:
    tiers = {"gene": Tier.NAME, "object_id": Tier.OBJECT_ID, "symbol": Tier.TABLE_SYMBOL, "synonyms": Tier.SYNONYM}
    for column in tiers.keys() & set(table.columns):
        pairs = pd.DataFrame({"owner": table["gene"], "cell": table[column]}).drop_duplicates()
        for gene, cell in zip(pairs["owner"].tolist(), pairs["cell"].tolist()):
            names = cell.split("|") if column == "synonyms" else [cell]
            yield from ((name.strip(), gene, tiers[column]) for name in names if name.strip())


def _rename(labels: Records, names: dict[str, str]) -> None:
    labels.table = labels.table.assign(gene=pd.Categorical(labels.each("gene", names.get, object)))


def _flat_ontology(labels: Records) -> Ontology:
    terms = labels.distinct("term")
    if "term_name" not in labels.table and all(term.startswith("GO:") for term in terms):
        log.warning("%s has GO terms but no ontology was given (--obo), so they are flat sets", labels.name)
    pairs = pd.DataFrame({"id": labels.table["term"], "name": labels.table.get("term_name", labels.table["term"])})
    named: Iterable[tuple[str, str]] = pairs.drop_duplicates().itertuples(index=False)
    return Ontology.build({term: (name, "sets") for term, name in sorted(named)})


def _assemble(labels: Records, ontology: Ontology, aliases: Aliases, accepted: Evidence) -> Annotations:
    genes = labels.distinct("gene")
    terms = term_positions(labels, ontology)
    table = labels.table
    codes = labels.distinct("evidence") if "evidence" in table else [UNSTATED]
    if strange := [code for code in codes if code not in (*CODES, UNSTATED)]:
        log.warning("%s: evidence codes that count as curated but not experimental: %s", labels.name, examples(strange))
    columns = {
        "gene": _codes(table["gene"], genes),
        "term": terms,
        "evidence": _codes(table["evidence"], codes) if "evidence" in table else 0,
        "negated": table["negated"].to_numpy() if "negated" in table else False,
        "date": table["date"].to_numpy() if "date" in table else 0,
    }
    # Sorted, so that the order of rows in the file leaves no trace; of repeats, the earliest stays.
    rows = pd.DataFrame(columns).sort_values(list(columns)).drop_duplicates(list(columns)[:-1])
    kinds = {"gene": np.int32, "term": np.int32, "evidence": np.int16, "date": np.int32, "negated": bool}
    gene, term, evidence, date, negated = (rows[name].to_numpy(kind) for name, kind in kinds.items())
    annotations = Annotations(ontology, genes, aliases, codes, gene, term, evidence, date, negated, accepted)
    if not annotations.counts.any():
        raise UserError(
            f"{labels.origin}: no annotation passes the evidence filter ({', '.join(accepted.include)}); "
            f"the file has {examples(codes, 12)}"
        )
    return annotations


def _codes(cells: pd.Series, values: list[str]) -> Array:
    return positions(cells.cat.categories.tolist(), values)[cells.cat.codes]
