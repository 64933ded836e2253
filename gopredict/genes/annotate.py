"""Build annotations from a label table."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from gopredict.errors import UserError, examples
from gopredict.genes.alias_tables import with_alias_tables
from gopredict.genes.identity import gene_symbols
from gopredict.genes.matching import gene_names, match, renamed
from gopredict.genes.terms import term_positions
from gopredict.genes.with_from import citations_of
from gopredict.model.aliases import Aliases, Entry, Tier, require_shared_names
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, positions
from gopredict.model.evidence import CODES, TRUTH_EVIDENCE, UNSTATED, Evidence
from gopredict.model.gene_notes import Note, gene_type
from gopredict.model.namespaces import qualified
from gopredict.model.ontology import Ontology
from gopredict.model.records import Records
from gopredict.model.truth import Truth
from gopredict.settings import EvaluationSettings, require_choice

log = logging.getLogger(__name__)
# Other annotations than those trained on: as read, as stored, or as a split gives them.
Later = Records | Annotations | Truth


def annotate(
    labels: Records,
    ontology: Ontology | None = None,
    ids: Sequence[Records] = (),
    evidence: Evidence | None = None,
    key: str = "symbol",
    genes: Sequence[str] = (),
) -> Annotations:
    """Training annotations.

    Args:
        labels: From `read_labels`.
        ontology: From `read_ontology`. With none, the terms are flat gene sets.
        ids: Tables from `read_aliases`.
        evidence: The codes that make labels; by default all but IEA.
        key: Whether genes are named by their `symbol` or their `id`.
        genes: The only genes to use.

    Returns:
        `genes`, `ontology`, `aliases`, and `labels`, a sparse 0/1 genes x terms matrix that includes ancestors.
    """
    require_choice(key, ("symbol", "id"), "key")
    labels, ids = labels.copy(), [table.copy() for table in ids]
    ontology = ontology or _flat_ontology(labels)
    if "object_id" in labels.table:
        aliases = _name_genes(labels, ids, key)
    else:
        if key == "id" and labels.options.get("only_symbols"):
            raise UserError(f"{labels.origin} has symbols but no ids, so `key=id` cannot apply")
        # Annotators name transcripts and proteins, and a genome's annotation leads from those to their genes.
        genomes = with_alias_tables(Aliases(), [table for table in ids if "is_genome" in table.options])
        _rename(labels, gene_names(labels, ["gene"], genomes))
        names, namespace = labels.distinct("gene"), labels.options.get("namespace", "")
        numbers = [(qualified(namespace, name), name, Tier.OBJECT_ID) for name in names if name.isdecimal()]
        aliases = with_alias_tables(Aliases.of_names(names).extended(numbers).with_notes(_own_notes(labels.table)), ids)
    if genes:
        wanted = set(filter(None, aliases.resolve(genes)))
        require_shared_names("the gene list", genes, labels.origin, labels.distinct("gene"), len(wanted))
        labels.drop(labels.each("gene", lambda gene: gene not in wanted, bool), "not in the gene list")
    annotations = _assemble(labels, ontology, aliases, evidence or Evidence())
    return replace(annotations, sources=[labels.report(), *(table.report() for table in ids)])


def annotate_later(
    labels: Records, ontology: Ontology | None, aliases: Aliases, evidence: Evidence = TRUTH_EVIDENCE
) -> Annotations:
    """Another file's annotations under the gene names in use. Object ids come first, since symbols change.

    Args:
        labels: From `read_labels`.
        ontology: That of the training annotations.
        aliases: The `aliases` of the networks, the scores' labels or the training annotations.
        evidence: The codes that count; by default the experimental ones.
    """
    labels = labels.copy()
    labels.table = labels.table.drop(columns="with_from", errors="ignore")
    if "object_id" not in labels.table:
        _rename(labels, gene_names(labels, ["gene"], aliases))
    else:
        objects, of_row = _objects(labels)
        by_id, by_symbol = (enumerate(objects[column].tolist()) for column in ("qualified", "symbol"))
        found = match(aliases, by_id, by_symbol, weakest=Tier.TABLE_ID, namespace=labels.options.get("namespace", ""))
        own = gene_symbols(objects, labels.name, "of_loci" in labels.options).tolist()
        _set_genes(labels, objects.assign(gene=[found.get(at) or name for at, name in enumerate(own)]), of_row)
    annotations = _assemble(labels, ontology or _flat_ontology(labels), aliases, evidence)
    new = [gene for gene in annotations.genes if gene not in aliases.exact]
    if aliases.table:
        labels.names, labels.matched = len(annotations.genes), len(annotations.genes) - len(new)
    entries = [(gene, gene, Tier.NAME) for gene in new] if aliases.table else _own_aliases(labels.table)
    return replace(annotations, aliases=aliases.extended(entries), sources=[labels.report()])


def as_truth(
    given: Later, ontology: Ontology | None, aliases: Aliases, settings: EvaluationSettings | None = None
) -> Truth:
    """Under the gene names in use. A split's truth has its own evidence filter, unless the settings give another."""
    settings, usual = (
        settings or EvaluationSettings(),
        given.annotations.accepted if isinstance(given, Truth) else TRUTH_EVIDENCE,
    )
    accepted = Evidence(settings.truth_evidence or usual.include, settings.exclude_truth_evidence or usual.exclude)
    if isinstance(given, Truth):
        return given if accepted == usual else replace(given, annotations=replace(given.annotations, accepted=accepted))
    return Truth(under_names(given, ontology, aliases, accepted))


def under_names(given: Later, ontology: Ontology | None, aliases: Aliases, accepted: Evidence) -> Annotations:
    if isinstance(given, Records):
        return annotate_later(given, ontology, aliases, accepted)
    own = given.annotations if isinstance(given, Truth) else given
    names = renamed(own.genes, own.aliases, aliases, Tier.OBJECT_ID, Tier.TABLE_ID)
    genes = sorted(set(names))
    known = aliases.extended_by_names(genes) if aliases.table else own.aliases
    return replace(own, genes=genes, gene=positions(names, genes)[own.gene], aliases=known, accepted=accepted)


def _objects(labels: Records) -> tuple[pd.DataFrame, Array]:
    """The distinct rows of database, id and symbol, and which of them each row is."""
    table = labels.table
    columns = {"database": table.get("database", ""), "id": table["object_id"], "symbol": table.get("gene", "")}
    groups = pd.DataFrame(columns).astype("category").groupby(list(columns), observed=True)
    objects = groups.size().rename("count").reset_index().astype(dict.fromkeys(columns, object))
    usual = labels.options.get("namespace", "")
    pairs = zip(objects["database"].tolist(), objects["id"].tolist())
    return objects.assign(qualified=[qualified(own or usual, id) for own, id in pairs]), groups.ngroup().to_numpy()


def _set_genes(labels: Records, objects: pd.DataFrame, of_row: Array) -> None:
    columns = {"gene": "gene", "symbol": "symbol", "object_id": "qualified"}
    labels.table = labels.table.assign(**{name: pd.Categorical(objects[own])[of_row] for name, own in columns.items()})


def _name_genes(labels: Records, ids: Sequence[Records], key: str) -> Aliases:
    """Set the gene column, and gather the file's own aliases and then the tables'."""
    if owners := {child: owner for table in ids for child, owner in table.options.get("owners", {}).items()}:
        labels.drop(labels.each("object_id", lambda id: owners.get(id) == "", bool), "a complex, not a gene")
        of_part = labels.each("object_id", owners.__contains__, bool)
        labels.drop(of_part & labels.table.get("negated", False), "NOT for one isoform only")
        is_part = labels.each("object_id", owners.__contains__, bool)
        databases = np.where(is_part, "", labels.table["database"]) if "database" in labels.table else ""
        labels.rewrite("object_id", lambda id: owners.get(id) or id)
        labels.table = labels.table.assign(database=pd.Series(databases, labels.table.index, "category"))
    objects, of_row = _objects(labels)
    if key == "symbol" and "gene" not in labels.table and ids:
        # GPAD and gene2go carry no symbols, so the alias tables give them.
        named = with_alias_tables(Aliases(), ids)
        namespace, own = labels.options.get("namespace", ""), objects["qualified"].tolist()
        found = match(
            named, enumerate(own), enumerate(objects["id"].tolist()), weakest=Tier.TABLE_ID, namespace=namespace
        )
        objects["symbol"] = [found.get(at, "") for at in range(len(own))]
    by_id = objects.assign(symbol="") if key == "id" else objects
    _set_genes(labels, objects.assign(gene=gene_symbols(by_id, labels.name, "of_loci" in labels.options)), of_row)
    # Rows are only dropped here: the file's own spelling is the name.
    gene_names(labels, ["gene"], Aliases())
    return with_alias_tables(Aliases.of(_own_aliases(labels.table)).with_notes(_own_notes(labels.table)), ids)


def _own_aliases(table: pd.DataFrame) -> Iterator[Entry]:
    tiers = {"gene": Tier.NAME, "object_id": Tier.OBJECT_ID, "symbol": Tier.TABLE_SYMBOL, "synonyms": Tier.SYNONYM}
    for column in tiers.keys() & set(table.columns):
        pairs = pd.DataFrame({"owner": table["gene"], "cell": table[column]}).drop_duplicates()
        for gene, cell in zip(pairs["owner"].tolist(), pairs["cell"].tolist()):
            # A number among the synonyms could be of any database.
            names = (
                [name for name in cell.split("|") if not name.strip().isdecimal()] if column == "synonyms" else [cell]
            )
            yield from ((name.strip(), gene, tiers[column]) for name in names if name.strip() not in ("", "-"))


def _own_notes(table: pd.DataFrame) -> Iterator[Note]:
    """Of a gene's accessions, that with most rows describes it."""
    notes = pd.DataFrame({column: table.get(column, "") for column in ("gene", "type", "description")}).astype(
        "category"
    )
    counts = notes.groupby(list(notes), observed=True).size().rename("count").reset_index()
    counts = counts.astype(dict.fromkeys(notes, object)).sort_values(["count", "description"], ascending=[False, True])
    return zip(counts["gene"].tolist(), map(gene_type, counts["type"].tolist()), counts["description"].tolist())


def _rename(labels: Records, names: dict[str, str]) -> None:
    labels.rewrite("gene", lambda name: names.get(name, ""))


def _flat_ontology(labels: Records) -> Ontology:
    terms = labels.distinct("term")
    if "term_name" not in labels.table and all(term.startswith("GO:") for term in terms):
        log.warning("%s has GO terms but no ontology was given (`obo=`), so they are flat sets", labels.name)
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
    every = pd.DataFrame(columns).reset_index(drop=True).sort_values(list(columns))
    first = ~every.duplicated(list(columns)[:-1]).to_numpy()
    rows, of_row = every[first], np.empty(len(every), np.int32)
    of_row[every.index] = np.cumsum(first) - 1
    kinds = {"gene": np.int32, "term": np.int32, "evidence": np.int16, "date": np.int32, "negated": bool}
    gene, term, evidence, date, negated = (rows[name].to_numpy(kind) for name, kind in kinds.items())
    annotations = Annotations(ontology, genes, aliases, codes, gene, term, evidence, date, negated, accepted)
    citations = citations_of(table, of_row, np.broadcast_to(columns["date"], len(table)))
    annotations = replace(annotations, citations=citations, taxon=labels.options.get("species", 0))
    if not annotations.passes_filter.any():
        raise UserError(
            f"{labels.origin}: no annotation passes the evidence filter ({', '.join(accepted.include)}); "
            f"the file has {examples(codes, 12)}"
        )
    return annotations


def _codes(cells: pd.Series, values: list[str]) -> Array:
    return positions(cells.cat.categories.tolist(), values)[cells.cat.codes]
