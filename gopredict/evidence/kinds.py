"""The kinds of source that give a network. Free of numerical imports, since the command line reads it too."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class SourceKind:
    """`reader` gives a file's Records, one or a list, and `similarity` prepares them. Both are imported when used."""

    help: str
    reader: str
    similarity: str
    gene_columns: tuple[str, ...] = ("gene",)

    def read(self, source: Any, executor: Any = None) -> list[Any]:
        found = resolve_name(f"gopredict.io.readers.{self.reader}")(source, executor)
        return found if isinstance(found, list) else [found]

    def prepare(self, *arguments: Any) -> Any:
        return resolve_name(f"gopredict.evidence.{self.similarity}").of(*arguments)


SOURCE_KINDS = {
    "edges": SourceKind(
        "Edge list, STRING, BioGRID or MITAB file.", "edges:read_edges", "similarity:Edges", ("a", "b")
    ),
    "profiles": SourceKind(
        "Genes x samples matrix: TSV, CSV, PCL, GCT or GEO.", "profiles:read_profiles", "similarity:Profiles"
    ),
    "attributes": SourceKind(
        "Gene-feature pairs, 0/1 table, GMT or InterProScan.", "attributes:read_attributes", "similarity:Attributes"
    ),
}
# Embeddings are first joined to their genes as proteins, and are then compared like any source.
NETWORK_KINDS = SOURCE_KINDS | {"embeddings": SourceKind("", "", "similarity:Vectors")}
