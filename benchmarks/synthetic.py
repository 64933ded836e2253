"""Made-up organisms of any size, in which function follows modules."""

import numpy as np
import pandas as pd

_MODULE = 100
_NAMESPACES = ("biological_process", "molecular_function", "cellular_component")


def write_organism(folder, genes, terms, networks, edges, columns=0, aspects=1, seed=0):
    """Writes the files, and returns their options. Genes of a module have names far apart, as real ones do."""
    folder.mkdir(parents=True, exist_ok=True)
    draw = np.random.default_rng(seed)
    names, modules = np.array([f"G{number:07}" for number in draw.permutation(genes)]), genes // _MODULE

    def near(module, share):
        inside = module * _MODULE + draw.integers(_MODULE, size=len(module))
        return np.where(draw.random(len(module)) < share, inside, draw.integers(genes, size=len(module)))

    groups = max(aspects, terms // 100 // aspects * aspects)
    ids = np.array([f"GO:{1_000_000 + number}" for number in range(aspects + groups + terms)])
    parents = [None] * aspects + [g % aspects for g in range(groups)] + [aspects + t % groups for t in range(terms)]
    aspect = [*range(aspects), *(g % aspects for g in range(groups)), *(t % groups % aspects for t in range(terms))]
    stanzas = [
        f"[Term]\nid: {id}\nname: function {at}\nnamespace: {_NAMESPACES[aspect[at]]}\n"
        + ("" if parents[at] is None else f"is_a: {ids[parents[at]]}\n")
        for at, id in enumerate(ids)
    ]
    (folder / "go.obo").write_text("format-version: 1.2\n\n" + "\n".join(stanzas))
    term = np.repeat(np.arange(terms), np.exp(draw.uniform(np.log(8), np.log(280), terms)).astype(int))
    labels = pd.DataFrame(
        {"gene": names[near(draw.integers(modules, size=terms)[term], 0.6)], "term": ids[aspects + groups + term]}
    )
    labels["date"] = draw.integers(2005, 2021, len(labels)) * 10000 + 601
    labels["evidence"] = "IDA"
    labels.to_csv(folder / "truth.tsv", sep="\t", index=False)
    labels[draw.random(len(labels)) > 0.02].to_csv(folder / "labels.tsv", sep="\t", index=False)

    options = {
        "obo": [folder / "go.obo"],
        "gaf": [folder / "labels.tsv"],
        "truth": [folder / "truth.tsv"],
        "edges": [],
        "profiles": [],
    }
    for number in range(networks):
        a = draw.integers(modules * _MODULE, size=edges)
        ends = {"a": a, "b": near(a // _MODULE, draw.uniform(0.02, 0.2))}
        frame = pd.DataFrame({end: pd.Categorical.from_codes(codes, names) for end, codes in ends.items()})
        options["edges"].append(folder / f"network{number}.tsv")
        frame.assign(w=draw.integers(1, 1000, edges)).to_csv(options["edges"][-1], sep="\t", header=False, index=False)
    if columns:
        values = 0.3 * draw.normal(size=(modules + 1, columns))[np.arange(genes) // _MODULE] + draw.normal(
            size=(genes, columns)
        )
        options["profiles"].append(folder / "profiles.tsv")
        frame = pd.DataFrame(values.round(3), pd.Index(names, name="gene")).add_prefix("sample")
        frame.to_csv(options["profiles"][-1], sep="\t")
    return {name: [word for path in paths for word in (f"--{name}", path)] for name, paths in options.items()}
