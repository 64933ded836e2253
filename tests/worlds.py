"""Seeded organisms: an ontology, dated annotations, and sources in which function shows."""

import csv
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import h5py
import numpy as np
import pandas as pd

import gopredict as gp

NAMESPACES = {"P": "biological_process", "F": "molecular_function", "C": "cellular_component"}
ROOTS = {"P": "GO:0008150", "F": "GO:0003674", "C": "GO:0005575"}


def table(path):
    return pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False, na_values=["NA"])


def summary(folder, aspect=None):
    rows = table(Path(folder) / "summary.tsv")
    rows = rows if aspect is None else rows[rows["aspect"] == aspect]
    assert rows["metric"].is_unique
    return dict(zip(rows["metric"], rows["value"]))


def contents(path):
    """Everything in an artifact but its provenance, with the types and shapes."""
    found = {}

    def visit(name, item):
        found[name] = {key: str(value) for key, value in item.attrs.items() if key != "provenance"}
        if isinstance(item, h5py.Dataset):
            found[name] |= {"type": item.dtype.str, "dimensions": item.shape}
            found[name]["data"] = np.asarray(item[()]).tolist() if item.dtype.kind == "O" else item[()].tobytes()

    with h5py.File(path) as file:
        visit("/", file)
        file.visititems(visit)
    return found


def gaf_row(
    gene, term, evidence="IDA", qualifier="", date=20100101, id=None, synonyms="", kind="protein", taxon=9606, cites=""
):
    cells = ["DB", id or f"ID-{gene}", gene, qualifier, term, "PMID:1", evidence, cites, "P", "a name", synonyms, kind]
    return "\t".join([*cells, f"taxon:{taxon}", str(date), "DB", "", ""])


class World:
    """`old` and `later` are rows of gene, term, evidence, qualifier and date."""

    def __init__(self, seed, genes=150, terms=45, modules=12):
        draw = self.draw = np.random.default_rng(seed)
        self.genes = [f"Y{number:03}W" for number in range(genes)]
        self.parents, self.aspect = {}, {}
        for code, (aspect, root) in enumerate(ROOTS.items(), 1):
            own = [root] + [f"GO:{code}{number:06}" for number in range(terms)]
            for at, term in enumerate(own):
                lowest = [own[place] for place in draw.integers(at // 3, at // 2 + 1, 1 + (draw.random() < 0.3))]
                self.parents[term], self.aspect[term] = set(lowest) if at > 5 else {root} - {term}, aspect
        ids = [term for term in self.parents if self.parents[term]]
        self.module = draw.integers(modules, size=genes)
        favourites = draw.choice(ids, (modules, 9))
        self.old, self.later = [], []
        for gene, module in list(zip(self.genes, self.module))[: genes - genes // 15]:
            if draw.random() < 0.1:
                self.old.append((gene, ROOTS["P"], "ND", "", 20050101))
            else:
                for term in [*draw.choice(favourites[module], 4), draw.choice(ids)]:
                    date = int(draw.integers(2005, 2015)) * 10000 + int(draw.integers(1, 13)) * 100 + 1
                    self.old.append((gene, str(term), str(draw.choice(["IDA", "IMP", "IDA", "TAS", "IEA"])), "", date))
            if draw.random() < 0.2:
                self.old.append((gene, str(draw.choice(favourites[module])), "IDA", "NOT", 20090101))
            if draw.random() < 0.6:
                self.later += [(gene, str(term), "IDA", "", 20180101) for term in draw.choice(favourites[module], 2)]
        pairs = [(a, b) for a in range(genes - 3) for b in range(a)]
        self.edges = [
            (self.genes[a], self.genes[b], round(draw.uniform(0.1, 1), 3))
            for a, b in pairs
            if draw.random() < (0.3 if self.module[a] == self.module[b] else 2 / genes)
        ]
        self.profiles = (draw.normal(size=(modules, 10))[self.module] + draw.normal(size=(genes, 10))).round(3)
        self.domains = sorted(
            {
                (g, f"PF{(3 * m + draw.integers(5)):05}")
                for g, m in zip(self.genes[::2], self.module[::2])
                for _ in range(2)
            }
        )

    def ancestors(self, term):
        """With the term itself, and without the root."""
        return set().union({term}, *map(self.ancestors, self.parents[term])) if self.parents[term] else set()

    def direct(self, rows=None, genes=None):
        found = {gene: set() for gene in genes or self.genes}
        for gene, term, evidence, qualifier, _ in self.old if rows is None else rows:
            if evidence not in ("IEA", "ND") and not qualifier:
                found[gene].add(term)
        return found

    def labels(self, rows=None):
        return {gene: set().union(*map(self.ancestors, terms)) for gene, terms in self.direct(rows).items()}

    def write(self, folder):
        stanzas = [
            f"[Term]\nid: {term}\nname: function {term[3:]}\nnamespace: {NAMESPACES[self.aspect[term]]}\n"
            + "".join(
                f"{'relationship: part_of' if at else 'is_a:'} {parent}\n" for at, parent in enumerate(sorted(parents))
            )
            for term, parents in self.parents.items()
        ]
        (folder / "go.obo").write_text("format-version: 1.2\ndata-version: 2015-01-01\n\n" + "\n".join(stanzas))
        for name, rows in (("old", self.old), ("new", self.old + self.later)):
            (folder / f"{name}.gaf").write_text("!gaf-version: 2.1\n" + "".join(gaf_row(*row) + "\n" for row in rows))
        for name, rows in (("ppi", self.edges), ("domains", self.domains)):
            (folder / f"{name}.tsv").write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
        frame = pd.DataFrame(self.profiles, pd.Index(self.genes, name="gene"), [f"sample{n}" for n in range(10)])
        frame.to_csv(folder / "expression.tsv", sep="\t")

    @cached_property
    def proteins(self):
        """By gene: its own protein, and its mouse orthologue's. Each module has two families."""
        draw, letters = np.random.default_rng(1), np.array(list("ACDEFGHIKLMNPQRSTVWY"))
        families = draw.integers(20, size=(self.module.max() + 1, 2, 70))

        def mutated(codes, share):
            return np.where(draw.random(len(codes)) < share, draw.integers(20, size=len(codes)), codes)

        own = [mutated(families[module, number % 2], 0.25) for number, module in enumerate(self.module)]
        return {
            gene: ("".join(letters[codes]), "".join(letters[mutated(codes, 0.1)]))
            for gene, codes in zip(self.genes, own)
        }

    @property
    def mouse(self):
        """Rows of a mouse that has been studied ahead: it has, since 2013, what its orthologues gain later."""
        rows = [row for row in self.old[::2] if row[2] != "ND"] + [(*row[:4], 20130601) for row in self.later[::2]]
        return [(gene.title(), *rest) for gene, *rest in rows]

    def write_proteins(self, folder):
        own = [f">ID-{gene} OX=9606 GN={gene}\n{pair[0]}\n" for gene, pair in self.proteins.items()]
        other = [f">sp|Q9{g[1:4]}1|{g}_MOUSE OX=10090 GN={g.title()}\n{pair[1]}\n" for g, pair in self.proteins.items()]
        (folder / "proteins.fasta").write_text("".join(own))
        (folder / "mouse.fasta").write_text("".join(other))
        rows = [gaf_row(*row, id=f"Q9{row[0][1:4]}1", taxon=10090) + "\n" for row in self.mouse]
        (folder / "mouse.gaf").write_text("".join(rows))

    @cached_property
    def read(self):
        """The training annotations, the networks and the truth."""
        with TemporaryDirectory() as name:
            self.write(folder := Path(name))
            train = gp.annotate(gp.read_labels(folder / "old.gaf"), gp.read_ontology(folder / "go.obo"))
            features = gp.read_profiles(folder / "expression.tsv"), gp.read_attributes(folder / "domains.tsv")
            sources = [*gp.read_edges(folder / "ppi.tsv"), *features]
            networks = gp.build_networks(sources, train, settings=gp.NetworkSettings(top_k=8))
            later = gp.annotate_later(gp.read_labels(folder / "new.gaf"), train.ontology, train.aliases)
        assert networks.genes == self.genes
        return train, networks, gp.Truth(later)

    @cached_property
    def layers(self):
        networks = self.read[1]
        return [networks.layer(position).toarray().astype(float) for position in range(len(networks.names))]
