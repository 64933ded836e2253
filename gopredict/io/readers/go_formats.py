"""The Gene Ontology's own annotation formats, NCBI's gene2go and HPO's tables, each by its specification."""

import re

from gopredict.io.readers.cells import TERM_ID, Row
from gopredict.io.readers.formats import Format, cell_is
from gopredict.io.readers.table import Table
from gopredict.model.namespaces import ENTREZ
from gopredict.model.records import Records

ECO = r"ECO:\d+"
_OPTIONAL = (
    *("gene", "synonyms", "qualifier", "date", "taxon", "type", "properties", "description", "form", "database"),
    "with_from",
)
_ISOFORM = re.compile(r"([A-Z][0-9][A-Z0-9]{3,7}[0-9])[-:](\d+|PRO_\d+)")
_ABSENT = re.compile(r"0+\s*/\s*\d+|0+([.,]0+)?\s*%?|HP:0040285")


def _read_fixed(table: Table, columns: dict[str, int]) -> Records:
    records = table.read("labels", table.indented(columns), optional=_OPTIONAL, ragged=True)
    if "date" in columns:
        broken = [lines.max() for lines in records.dropped.values()]
        undated = records.each("date", lambda cell: len(cell) < 6, bool)
        if max(broken, default=0) > records.table.index[-1] or (undated[-1] and undated.sum() == 1 < len(undated)):
            raise table.source.error("is cut off in its last row", max([*broken, records.table.index[-1]]))
    return records


def _gaf(table: Table) -> Records:
    columns = {"database": 0, "object_id": 1, "gene": 2, "qualifier": 3, "term": 4, "evidence": 6, "aspect": 8}
    more = {"with_from": 7, "description": 9, "synonyms": 10, "type": 11, "taxon": 12, "date": 13, "form": 16}
    records = _read_fixed(table, columns | more)
    records.drop(records.each("type", lambda kind: "complex" in kind.lower(), bool), "a complex, not a gene")
    shifted = records.each("evidence", lambda code: not re.fullmatch(rf"[A-Z]{{2,3}}|{ECO}", code, re.I), bool)
    records.drop(shifted, "malformed: column 7 is no evidence code")
    # SGD and others name the gene's one protein in column 17, which is no isoform.
    isoform = records.each("form", lambda form: bool(_ISOFORM.search(form)) or form.startswith("PR:"), bool)
    records.table = records.table.drop(columns="form").assign(isoform=isoform)
    return records


def _gpad(table: Table) -> Records:
    # Version 2 joins the database and the id in its first column, and puts NOT alone in the second.
    second = table.layout.matches(table.layout.indent, ".+:.+")
    columns = (
        {"object_id": 0, "qualifier": 1, "relation": 2} if second else {"database": 0, "object_id": 1, "qualifier": 2}
    )
    records = _read_fixed(table, columns | {"term": 3, "evidence": 5, "with_from": 6, "date": 8, "properties": 11})
    if second:
        records.rewrite("object_id", lambda curie: curie.partition(":")[0], into="database")
        records.rewrite("object_id", lambda curie: curie.partition(":")[2] or curie)
    stated = records.each("properties", lambda cell: "".join(re.findall(r"go_evidence=(\w+)", cell)[:1]), object)
    codes = records.table["evidence"].astype(object).where(stated == "", stated)
    records.table = records.table.assign(evidence=codes.astype("category"))
    return records


def genes_of_products(records: Records) -> None:
    """An isoform's or chain's accession stands for its protein, and a complex for no gene."""
    records.drop(records.each("object_id", lambda id: id.startswith("CPX-"), bool), "a complex, not a gene")
    isoform = records.each("object_id", lambda id: bool(_ISOFORM.fullmatch(id)), bool)
    if isoform.any():
        records.rewrite("object_id", lambda id: match[1] if (match := _ISOFORM.fullmatch(id)) else id)
        records.table = records.table.assign(isoform=isoform | records.table.get("isoform", False))


def _gene2go(table: Table) -> Records:
    records = _read_fixed(table, {"taxon": 0, "object_id": 1, "term": 2, "evidence": 3, "qualifier": 4})
    records.rewrite("evidence", lambda code: "IEA" if code == "-" else code)
    records.options |= {"namespace": ENTREZ, "of_ncbi": True}
    return records


def _hpo(table: Table) -> Records:
    """phenotype.hpoa, whose objects are diseases, and the two tables of genes."""
    headings = {"gene": "(entrez)?genesymbol", "object_id": "databaseid|(ncbi|entrez)geneid", "term": "hpo(term)?id"}
    headings |= {"qualifier": "qualifier", "evidence": "evidence", "frequency": "frequency(hpo)?"}
    columns = {name: found[0] for name, heading in headings.items() if (found := table.layout.named(heading))}
    records = table.read("labels", columns, optional=("gene", "qualifier", "evidence", "frequency"), ragged=True)
    if "frequency" in columns:
        records.drop(records.each("frequency", lambda cell: bool(_ABSENT.fullmatch(cell)), bool), "the sign is absent")
    if "evidence" in columns:
        # A published clinical study is HPO's experimental evidence.
        records.rewrite("evidence", lambda code: "EXP" if code.upper() == "PCS" else code)
    records.options["namespace"] = ENTREZ
    return records


def _is_gaf(row: Row) -> bool:
    return cell_is(row, 4, TERM_ID) and cell_is(row, 8, "[A-Z]") and cell_is(row, 6, f"[A-Z]{{2,3}}|{ECO}")


def _is_gpad(row: Row) -> bool:
    return cell_is(row, 3, TERM_ID) and cell_is(row, 5, ECO) and cell_is(row, 4, ".*:.*|")


def _is_gene2go(row: Row) -> bool:
    return cell_is(row, 0, r"\d+") and cell_is(row, 2, TERM_ID) and cell_is(row, 7, "Comp.*|Func.*|Proc.*")


GO_FORMATS = (
    Format("gaf", lambda table: table.by_rows(_is_gaf), _gaf),
    Format("gpad", lambda table: table.by_rows(_is_gpad), _gpad),
    Format("gene2go", lambda table: table.by_rows(_is_gene2go), _gene2go),
    Format("hpo", lambda table: table.by_header("hpo(term)?id", "databaseid|(ncbi|entrez)geneid"), _hpo),
)
