"""An artifact in a few lines, for `info` and the report."""

from dataclasses import asdict
from typing import Any

from gopredict.io.artifacts.parts import shard_of, verify_part
from gopredict.io.artifacts.provenance import Provenance, raw_files
from gopredict.io.artifacts.store import PART, FilePath, Stored
from gopredict.model.annotations import Annotations
from gopredict.model.bias import Bias, Labels
from gopredict.model.dates import spelled
from gopredict.model.genome import GenomeScores
from gopredict.model.networks import Composite, Networks
from gopredict.model.proteins import Embeddings, Hits, Homology
from gopredict.model.ranker import Ranker
from gopredict.model.records import SourceReport
from gopredict.model.reference import Reference
from gopredict.model.scores import Scores, TopScores, row_blocks
from gopredict.model.species import species_name
from gopredict.model.truth import Truth


def info(path: FilePath) -> dict[str, Any]:
    """What an artifact holds, and its `provenance`. All of it is read, so that damage anywhere shows.

    Args:
        path: The HDF5 file.
    """
    stored = Stored.open(path)
    with stored.file:
        if stored.kind == PART:
            verify_part(stored)
        facts = {"shard": "{}/{}".format(*shard_of(stored))} if stored.kind == PART else _facts(stored.value())
    return {"kind": stored.kind, "format version": stored.version, **facts, "provenance": stored.provenance}


def origins(provenance: Provenance) -> dict[str, Any]:
    given = {name: value for name, value in provenance["parameters"].items() if value not in (None, [], ())}
    return {
        "made by": f"gopredict {provenance['command']}, {provenance['created']}",
        **({"command line": provenance["command_line"]} if provenance.get("command_line") else {}),
        "parameters": _settings(given),
        **({"ontology release": provenance["ontology_release"]} if provenance.get("ontology_release") else {}),
        "input files": [f"{file['path']}  sha256 {file['sha256'][:16]}" for file in raw_files(provenance)],
        "versions": _settings(provenance["versions"]),
    }


def _facts(value: Any) -> dict[str, Any]:
    if isinstance(value, Truth):
        return _facts(value.annotations) | {
            "setting": f"test, {len(value.scored):,} wiped genes" if value.scored else "novel"
        }
    if isinstance(value, Annotations):
        return {
            "genes": len(value.genes),
            "annotated genes": int(value.annotated.sum()),
            "direct labels": value.direct.nnz,
            "terms in use": int((value.term_sizes > 0).sum()),
            "evidence": ", ".join(code for code in value.evidence_codes if code and value.accepted.accepts(code)),
            "sources": _sources(value.sources),
        }
    if isinstance(value, Reference):
        dated = {"latest row": spelled(value.latest_date)} if value.latest_date else {}
        return (
            _facts(value.annotations)
            | {"sequences": int(value.has_sequence.sum()), "species": value.species_lines}
            | dated
            | ({"embedding model": value.vectors.model or "not stated"} if value.vectors else {})
            | ({"ranker of new genomes": list(map(str, value.ranker.cutoffs))} if value.ranker else {})
        )
    if isinstance(value, Hits):
        sizes = {"proteins": len(value.proteins.names), "proteins of the reference": len(value.targets)}
        return sizes | _hit_facts(value) | {"sources": _sources(value.sources)}
    if isinstance(value, Embeddings):
        return {"proteins": len(value.vectors), "dimensions": value.vectors.shape[1], "model": value.model}
    if isinstance(value, Networks):
        counts = zip(value.names, value.neighbour_counts)
        networks = [f"{name}: {row.sum() // 2:,} edges, {(row > 0).sum():,} genes" for name, row in counts]
        facts = {"genes": len(value.genes), "networks": networks} | (
            _hit_facts(value.homology) if value.homology else {}
        )
        if value.homology and value.homology.reference:
            facts["reference"] = value.homology.reference.species_lines
        if value.vectors:
            facts["embedding model"] = value.vectors.model or "not stated"
        return facts | {"sources": _sources(value.sources)}
    if isinstance(value, Composite):
        weights = [f"{weight:.4f}  {name}" for name, weight in zip(value.network_names, value.weights.mean(axis=0))]
        return {
            "genes": len(value.networks.genes),
            "weighting": value.method,
            "mean weights" if value.terms else "weights": weights,
        }
    if isinstance(value, Labels):
        aspects = ", ".join(sorted(set(value.ontology.aspect_of(value.terms))))
        bias = {"bias": _settings(asdict(value.settings))} if isinstance(value, Bias) else {}
        return {"genes": len(value.genes), "terms": len(value.terms), "aspects": aspects} | bias
    if not isinstance(value, Scores | TopScores):
        return _ranker_facts(value)
    for _ in row_blocks(value.scores) if type(value) is Scores else ():
        pass
    facts = _facts(value.labels) | ({"genes kept": value.top_genes.shape[1]} if isinstance(value, TopScores) else {})
    facts |= {"scorer": value.scorer, "a score is": value.note}
    if isinstance(value, GenomeScores):
        facts |= {"stored scores": value.scores.matrix.nnz, "cut-offs": list(map(str, value.cutoffs))}
    if value.learned:
        facts["ranker learned from"] = _ranker_facts(value.learned.ranker)["learned from"]
    if value.settings and value.effort.flops:
        facts |= {"solver": _settings(asdict(value.settings)), "effort": _settings(asdict(value.effort))}
    return facts


def _ranker_facts(ranker: Ranker) -> dict[str, Any]:
    periods = [f"{species_name(one.taxon)}, {spelled(one.start)} to {spelled(one.end)}" for one in ranker.history]
    return {
        "aspects": ", ".join(ranker.calibration),
        "features": len(ranker.models.forest.names) if ranker.models else 1,
        "a gain is": ranker.event,
        "learned from": periods or "annotations hidden inside one file",
    }


def _hit_facts(hits: Hits | Homology) -> dict[str, Any]:
    return {
        "paralogue hits": len(hits.paralogues.bits),
        "homologue hits": len(hits.homologues.bits),
        "engine": hits.engine,
    }


def _sources(reports: list[SourceReport]) -> list[str]:
    return [
        f"{report.name} ({report.kind}): {report.rows:,} rows"
        + (f", {report.matched:,} of {report.names:,} names known" if report.names else "")
        + "".join(f"; dropped {count:,}, {reason}" for reason, count in report.dropped.items())
        for report in reports
    ]


def _settings(values: dict[str, Any]) -> str:
    return ", ".join(
        f"{name}={value:.4g}" if isinstance(value, float) else f"{name}={value}" for name, value in values.items()
    )
