"""Join networks with each other and with labels, by gene name."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, vstack

from gopredict.errors import UserError
from gopredict.evidence.normalisation import normalised
from gopredict.genes.matching import renamed
from gopredict.model.aliases import Aliases, Tier, require_linked
from gopredict.model.arrays import Array, Sparse, compact, entry_rows, pick, positions
from gopredict.model.bias import Bias
from gopredict.model.networks import Networks

log = logging.getLogger(__name__)


def united(parts: Sequence[Networks]) -> Networks:
    """Networks that separate jobs built, over all their genes."""
    if len(parts) == 1:
        return parts[0]
    names = [name for part in parts for name in part.names]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise UserError(f"two networks are called {repeated[0]!r}: give one another name with FILE:name=NAME")
    aliases = Aliases.of(entry for part in parts for entry in part.aliases.entries())
    aliases = aliases.with_notes(note for part in parts for note in part.aliases.each_note())
    namings = [
        part.genes if part.anchored else renamed(part.genes, Aliases(), aliases, Tier.NAME, Tier.SYNONYM)
        for part in parts
    ]
    genes = sorted(set().union(*namings))
    stack = vstack([_moved(part, positions(own, genes), len(genes)) for part, own in zip(parts, namings)], "csr")
    flags = all(part.anchored for part in parts), all(part.restricted for part in parts)
    whole = Networks(genes, aliases, names, compact(stack), *flags, [s for part in parts for s in part.sources])
    whole = replace(whole, weak_edges={name: count for part in parts for name, count in part.weak_edges.items()})
    moved = [_with_renamed_proteins(part, dict(zip(part.genes, own))) for part, own in zip(parts, namings)]
    for name in ("homology", "vectors", "cited"):
        if len(given := [value for part in moved if (value := getattr(part, name))]) > 1:
            what = "With/From columns" if name == "cited" else "sequences" if name == "homology" else "embeddings"
            raise UserError(f"several of the networks were built from {what}: give all of those to one job")
        whole = replace(whole, **{name: given[0]}) if given else whole
    return whole


def _with_renamed_proteins(networks: Networks, renames: dict[str, str]) -> Networks:
    parts = {name: part for name in ("homology", "vectors") if (part := getattr(networks, name))}
    renamed = {name: replace(part, genes=[renames.get(g, g) for g in part.genes]) for name, part in parts.items()}
    return replace(networks, **renamed)


def named_as(networks: Networks, genes: list[str], aliases: Aliases) -> Networks:
    """The networks under the names of the labelled genes. Labelled genes that they lack join with no edges."""
    if networks.anchored and set(genes).issubset(networks.genes):
        return networks
    own = _labelled_names(networks, genes, aliases)
    labelled = set(genes)
    connected = [pick(own, np.flatnonzero(counts)) for counts in networks.neighbour_counts]
    require_linked([(f"the network {name}", ends) for name, ends in zip(networks.names, connected) if ends], genes)
    log.info("the networks have %s of the %s labelled genes", f"{len(labelled.intersection(own)):,}", f"{len(genes):,}")
    universe = sorted(set(own) if networks.restricted else labelled.union(own))
    stack = _moved(networks, positions(own, universe), len(universe))
    renames = dict(zip(networks.genes, own))
    known = aliases.extended((name, renames.get(gene, gene), tier) for name, gene, tier in networks.aliases.entries())
    known = known.with_notes((renames.get(gene, gene), *note) for gene, note in networks.aliases.described.items())
    return replace(_with_renamed_proteins(networks, renames), genes=universe, aliases=known, stack=stack, anchored=True)


def joined(networks: Networks, bias: Bias) -> tuple[Networks, Bias]:
    """Both over the same genes. The bias gains the networks' aliases, to pass them on to the scores."""
    if networks.cited and bias.cited not in ("", networks.cited.checksum):
        raise UserError(
            "the networks come from the With/From column of other annotations, and could give away rows that these "
            "lack: build them again, with these as `train=`"
        )
    networks = named_as(networks, pick(bias.genes, np.flatnonzero(bias.listed)), bias.aliases)
    return networks, replace(bias.over(networks.genes), aliases=networks.aliases)


def _labelled_names(networks: Networks, genes: list[str], aliases: Aliases) -> list[str]:
    present, labelled = set(networks.genes), set(genes)
    names = renamed(networks.genes, networks.aliases, aliases, Tier.TABLE_ID, Tier.SYNONYM)
    # A gene that the networks' own tables tell apart from another must not merge with it.
    return [
        gene if gene in labelled or (gene in networks.aliases.exact and name in present) else name
        for gene, name in zip(networks.genes, names)
    ]


def _moved(networks: Networks, places: Array, size: int) -> Sparse:
    """The stack with gene i at places[i]. Names of one gene merge, and such networks are normalised again."""
    layers = []
    for position in range(len(networks.names)):
        layer = networks.layer(position)
        rows, columns = places[entry_rows(layer)], places[layer.indices]
        moved = compact(csr_array((layer.data * (rows != columns), (rows, columns)), shape=(size, size)))
        layers.append(moved if moved.nnz == layer.nnz else normalised(moved))
    return compact(vstack(layers, "csr"))
