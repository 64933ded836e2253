"""The build-networks stage."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack

from gopredict.compute.executor import Executor
from gopredict.compute.job import Job
from gopredict.errors import UserError
from gopredict.evidence.cited import PREFIX, cited_sources
from gopredict.evidence.joining import named_as
from gopredict.evidence.kinds import NETWORK_KINDS, SOURCE_KINDS
from gopredict.evidence.neighbours import Neighbours
from gopredict.evidence.normalisation import normalised
from gopredict.evidence.proteome import Proteome, protein_evidence
from gopredict.evidence.similarity import Similarity
from gopredict.genes.alias_tables import with_alias_tables
from gopredict.genes.matching import gene_names
from gopredict.model.aliases import Aliases, bare_names, require_linked, require_shared_names
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, Sparse, compact, positions, row_sizes
from gopredict.model.evidence import ELECTRONIC
from gopredict.model.networks import Cited, Networks
from gopredict.model.proteins import GeneVectors, Homology
from gopredict.model.records import Records, SourceReport
from gopredict.settings import NetworkSettings

log = logging.getLogger(__name__)
MAX_GENES, MAX_ENTRIES = 2**24, 2**31


def build_networks(
    sources: Iterable[Records],
    train: Annotations | None = None,
    ids: Sequence[Records] = (),
    genes: Sequence[str] = (),
    settings: NetworkSettings | None = None,
    executor: Executor | None = None,
    proteome: Proteome | None = None,
) -> Networks:
    """One network for each source, over the training genes and every other gene that a source names.

    Args:
        sources: Tables from `read_edges`, `read_profiles` and `read_attributes`. With none, the domains and partners
            in the With/From column of `train`.
        train: Annotations, which give the genes their names and no label.
        ids: Tables from `read_aliases`.
        genes: The only genes to use.
        settings: Neighbours a gene, and the correlation.
        executor: Threads and memory.
        proteome: Sequences, a reference and embeddings. They give the networks `paralogues` and `embeddings`, and stay
            with the networks as evidence for the ranker.

    Returns:
        `genes`, `names`, and `layer(position)`, each a sparse, symmetric, normalised genes x genes matrix.
    """
    return network_job(sources, train, ids, genes, settings or NetworkSettings(), proteome, executor).run(executor)


def for_annotations(networks: Networks, train: Annotations, executor: Executor | None = None) -> Networks:
    """Networks from a With/From column follow the annotations in use, so that a hidden row hides what it cites."""
    if not networks.cited or networks.cited.checksum == train.cited:
        return networks
    settings, networks = NetworkSettings(networks.cited.top_k), named_as(networks, train.genes, train.aliases)
    layers = [networks.layer(position) for position in range(len(networks.names))]
    sources = {one.name: one for one in cited_sources(train, networks.aliases)}
    for position, name in enumerate(networks.names):
        if name.startswith(PREFIX):
            layers[position] = compact(csr_array(layers[position].shape))
        if name in sources:
            naming = {gene: gene for gene in train.genes}
            similarity = _prepare(sources[name], naming, networks.genes, settings)
            work, units = partial(_neighbours, [similarity], [settings.top_k]), [(0, r) for r in similarity.blocks()]
            if blocks := list((executor or Executor()).local.map(work, units)):
                layers[position] = _symmetric(blocks, len(networks.genes))
    return replace(networks, stack=compact(vstack(layers, "csr")), cited=Cited(train.cited, settings.top_k))


def network_job(
    given: Iterable[Records],
    train: Annotations | None,
    ids: Sequence[Records],
    gene_list: Sequence[str],
    settings: NetworkSettings,
    proteome: Proteome | None = None,
    executor: Executor | None = None,
) -> Job:
    sources, ids = [one.copy() for one in given], [table.copy() for table in ids]
    aliases = with_alias_tables(train.aliases if train else Aliases(), ids)
    # Any fault in the other sources should show before a long search.
    namings, cited = _name_genes(sources, aliases, train), None
    proteins = protein_evidence(proteome or Proteome(), train, aliases, executor or Executor())
    derived, aliases = proteins.sources, proteins.aliases
    if train and len(train.gene) and not sources:
        derived, cited = [*cited_sources(train, aliases), *derived], Cited(train.cited, settings.top_k)
        _say_what_was_cited(derived, train)
        derived = derived or [Records(PREFIX + "physical", "edges", pd.DataFrame({"a": [], "b": []}, dtype=object))]
    if not (sources or derived):
        raise UserError(f"no network source: give {', '.join(SOURCE_KINDS)} or sequences")
    namings += [{gene: gene for gene in one.distinct(*NETWORK_KINDS[one.kind].gene_columns)} for one in derived]
    names = distinct_names([one.name for one in (*derived, *sources)])
    names = names[len(derived) :] + names[: len(derived)]
    sources = [replace(one, name=name) for one, name in zip((*sources, *derived), names)]
    sequenced = proteins.homology.genes if proteins.homology else ()
    genes = sorted(
        {gene for naming in namings for gene in naming.values()}.union(train.genes if train else (), sequenced)
    )
    if gene_list:
        wanted = {gene or bare for gene, bare in zip(aliases.resolve(gene_list), bare_names(gene_list))}
        require_shared_names("the gene list", gene_list, "the networks", genes, len(wanted.intersection(genes)))
        genes = sorted(wanted.intersection(genes))
    if len(genes) > MAX_GENES:
        raise UserError(f"the sources name {len(genes):,} genes; the limit is {MAX_GENES:,}")
    similarities = [_prepare(records, naming, genes, settings) for records, naming in zip(sources, namings)]
    reports = [records.report() for records in (*ids, *sources)] + proteins.reports
    top_k = [int(records.options.get("top_k") or settings.top_k) for records in sources]
    units = [(source, rows) for source, similarity in enumerate(similarities) for rows in similarity.blocks()]
    assembler = NetworkAssembler(
        genes, aliases, names, train is not None, bool(gene_list), reports, proteins.homology, proteins.vectors, cited
    )
    return Job("networks", partial(_neighbours, similarities, top_k), units, assembler, 2**26)


def _say_what_was_cited(derived: list[Records], train: Annotations) -> None:
    if not derived:
        log.warning("there is no network: no source was given, and the annotations cite no domain or partner")
    elif derived[0].name.startswith(PREFIX):
        log.info("with no other source, the networks come from the annotations' With/From column")
    if train.accepted.accepts(ELECTRONIC) and any(one.kind == "attributes" for one in derived):
        log.warning(
            "IEA rows are labels and give the domains too, which is circular: measured accuracy will be too high"
        )


def distinct_names(names: Sequence[str]) -> list[str]:
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name}.{seen[name]}")
    return distinct


def _name_genes(sources: Sequence[Records], aliases: Aliases, train: Annotations | None) -> list[dict[str, str]]:
    namings = []
    for records in sources:
        columns = SOURCE_KINDS[records.kind].gene_columns
        rows, naming = len(records.table), gene_names(records, columns, aliases)
        namings.append(
            naming if len(records.table) == rows else {name: naming[name] for name in records.distinct(*columns)}
        )
    _match_lower_case_files(namings, aliases)
    labelled = set(train.genes if train else ())
    for records, naming in zip(sources, namings):
        known = labelled or {gene for other in namings if other is not naming for gene in other.values()}
        if known:
            records.names, records.matched = len(naming), sum(map(known.__contains__, naming.values()))
        if not train and known and not records.matched:
            log.warning("%s shares no gene with the other sources: are its identifiers of another kind?", records.name)
    if train and sources:
        require_linked(
            [(one.origin, list(naming.values())) for one, naming in zip(sources, namings) if naming], train.genes
        )
    return namings


def _match_lower_case_files(namings: list[dict[str, str]], aliases: Aliases) -> None:
    """Genes that no table knows take their spelling from the files that are not all in lower case."""
    lower = [naming for naming in namings if all(name == name.lower() for name in naming)]
    if any(name.islower() for naming in lower for name in naming):
        cased = Aliases.of_names(g for n in namings if not any(n is other for other in lower) for g in n.values())
        for naming in lower:
            unknown = [name for name, gene in naming.items() if gene not in aliases.exact]
            naming.update({name: gene for name, gene in zip(unknown, cased.resolve(unknown)) if gene})


def _prepare(records: Records, naming: dict[str, str], genes: list[str], settings: NetworkSettings) -> Similarity:
    kind, found = NETWORK_KINDS[records.kind], positions(naming.values(), genes)
    place = dict(zip(naming, found.tolist()))

    def places() -> list[Array]:
        return [records.each(column, lambda name: place.get(name, -1), np.int32) for column in kind.gene_columns]

    if (found < 0).any():
        records.drop(np.min(places(), axis=0) < 0, "not in the gene list")
    return kind.prepare(records, len(genes), settings, *places())


def _neighbours(similarities: list[Similarity], top_k: list[int], unit: tuple[int, slice]) -> Neighbours:
    source, rows = unit
    genes = similarities[source].genes
    found = similarities[source].neighbours(source, rows, top_k[source])
    if genes[-1] == len(genes) - 1:
        return found
    return replace(found, rows=genes[found.rows], genes=genes[found.genes])


@dataclass(frozen=True)
class NetworkAssembler:
    genes: list[str]
    aliases: Aliases
    names: list[str]
    anchored: bool
    restricted: bool
    sources: list[SourceReport]
    homology: Homology | None
    vectors: GeneVectors | None
    cited: Cited | None

    def assemble(self, results: Iterator[Neighbours]) -> Networks:
        size = len(self.genes)
        built, weak = {}, {}
        for source, group in groupby(results, lambda result: result.source):
            blocks = list(group)
            built[source] = _symmetric(blocks, size)
            if (lost := sum(block.offered for block in blocks) - built[source].nnz // 2) > 0:
                log.info(
                    "%s: left out %s edges that are among neither gene's strongest (`top_k=`)",
                    self.names[source],
                    f"{lost:,}",
                )
                weak[self.names[source]] = int(lost)
        layers = [built.get(source, compact(csr_array((size, size)))) for source in range(len(self.names))]
        for name, layer in zip(self.names, layers):
            edges, connected = f"{layer.nnz // 2:,}", f"{np.count_nonzero(row_sizes(layer)):,}"
            log.log(
                logging.INFO if layer.nnz else logging.WARNING, "%s: %s edges among %s genes", name, edges, connected
            )
        if not (self.cited or self.homology or any(layer.nnz for layer in layers)):
            raise UserError("no source has an edge left; the lines above say what was dropped")
        if (entries := sum(layer.nnz for layer in layers)) >= MAX_ENTRIES:
            raise UserError(f"the networks have {entries:,} entries; the limit is {MAX_ENTRIES:,}: lower `top_k=`")
        stack = compact(vstack(layers, "csr"))
        return Networks(stack=stack, weak_edges=weak, **vars(self))


def _symmetric(blocks: list[Neighbours], size: int) -> Sparse:
    rows, counts, genes, weights = (
        np.concatenate([getattr(block, part) for block in blocks]) for part in ("rows", "counts", "genes", "weights")
    )
    indptr = np.zeros(size + 1, np.int32)
    indptr[rows + 1] = counts
    # Transposing sorts the indices, which the fast path of `maximum` needs on both sides.
    chosen_by = csr_array((weights, genes, np.cumsum(indptr, dtype=np.int32)), shape=(size, size)).T.tocsr()
    if chosen_by.nnz == 2 * sum(block.offered for block in blocks):
        return normalised(chosen_by)
    return normalised(compact(chosen_by.maximum(chosen_by.T.tocsr())))
