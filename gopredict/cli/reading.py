"""Options that name text files, read into the library's values."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from gopredict.annotating.annotate import annotate, annotate_later, renamed_as
from gopredict.annotating.grouping import with_alias_tables
from gopredict.artifacts.hdf5 import is_hdf5
from gopredict.cli.workspace import Workspace
from gopredict.compute.job import Job
from gopredict.model.aliases import Aliases
from gopredict.model.annotations import Annotations
from gopredict.model.evidence import TRUTH_EVIDENCE, Evidence
from gopredict.model.ontology import Ontology
from gopredict.model.records import Records, SourceReport
from gopredict.model.truth import Truth
from gopredict.networks.build import network_job
from gopredict.readers.aliases import read_aliases
from gopredict.readers.labels import read_labels
from gopredict.readers.lists import read_manifest, read_names
from gopredict.readers.networks import read_network_source
from gopredict.readers.predictions import read_gold_standard
from gopredict.readers.source import Source
from gopredict.settings import NetworkSettings


class Reader:
    """Remembers what it read, to list the dropped rows afterwards."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._read: dict[str, Source] = {}
        self.gene_list = (
            read_names(workspace.source(workspace["genes"]), executor=workspace.executor) if workspace["genes"] else []
        )

    def ontology(self) -> Ontology | None:
        if not self.workspace["obo"]:
            return None
        from gopredict.readers.obo import read_ontology

        return read_ontology(self.workspace.source(self.workspace["obo"]), executor=self.workspace.executor)

    def table(self, read: Any, spec: str) -> Records:
        source = self.workspace.source(spec)
        return self._noted(source, [read(source, self.workspace.executor)])[0]

    def alias_tables(self) -> list[Records]:
        return [self.table(read_aliases, spec) for spec in self.workspace["ids"] or ()]

    def annotations(self) -> Annotations:
        w = self.workspace
        evidence = Evidence(w["evidence"], w["exclude_evidence"])
        labels = self.table(read_labels, w["gaf"])
        return annotate(labels, self.ontology(), self.alias_tables(), evidence, w["key"], self.gene_list)

    def network_job(self, train: Annotations | None, ids: Sequence[Records]) -> Job:
        w = self.workspace
        listed: list[tuple[str, str, dict[str, str]]] = [
            (kind, spec, {}) for kind in ("edges", "profiles", "attributes") for spec in w[kind]
        ]
        listed += [
            entry for manifest in w["manifest"] for entry in read_manifest(w.source(manifest), executor=w.executor)
        ]
        sources = []
        for kind, spec, options in listed:
            source = w.source(spec, options, kind)
            sources += self._noted(source, read_network_source(kind, source, w.executor))
        return network_job(sources, train, ids, self.gene_list, w.settings(NetworkSettings()))

    def truth(self, spec: str, ontology: Ontology | None, aliases: Aliases, usual: Evidence = TRUTH_EVIDENCE) -> Truth:
        """A split's truth.h5 brings its own evidence filter."""
        if not is_hdf5(spec):
            return Truth(annotate_later(self.table(read_labels, spec), ontology, aliases, self._filter(usual)))
        stored = self.workspace.load(spec, "truth", "annotations")
        if isinstance(stored, Truth):
            return replace(
                stored, annotations=replace(stored.annotations, accepted=self._filter(stored.annotations.accepted))
            )
        return Truth(renamed_as(replace(stored, accepted=self._filter(usual)), aliases))

    def gold_standard(self, ontology: Ontology | None, aliases: Aliases) -> Annotations | None:
        spec = self.workspace["gold"]
        return annotate_later(self.table(read_gold_standard, spec), ontology, aliases) if spec else None

    def extended(self, aliases: Aliases) -> Aliases:
        return with_alias_tables(aliases, self.alias_tables())

    def write_dropped(self, *values: Any) -> None:
        """Of the values' `sources`."""
        reports = [report for value in values if value for report in getattr(value, "annotations", value).sources]
        if self.workspace["dropped"]:
            nothing: dict[str, Any] = {"file": [], "source": [], "line": [], "reason": [], "row": []}
            self.workspace.tables(
                self.workspace["dropped"], (block for part in ([nothing], self._dropped(reports)) for block in part)
            )

    def _filter(self, usual: Evidence) -> Evidence:
        w = self.workspace
        return Evidence(w["truth_evidence"] or usual.include, w["exclude_truth_evidence"] or usual.exclude)

    def _noted(self, source: Source, tables: list[Records]) -> list[Records]:
        self._read[source.path] = source
        return tables

    def _dropped(self, reports: list[SourceReport]) -> Iterator[dict[str, Any]]:
        for report in reports:
            for reason, lines, rows in self._read[report.origin].rows_at(report.lines) if report.lines else ():
                same = {"file": report.origin, "source": report.name}
                yield {key: [text] * len(rows) for key, text in same.items()} | {
                    "line": lines,
                    "reason": [reason] * len(rows),
                    "row": rows,
                }
