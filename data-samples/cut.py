"""Cut this folder's files from the full public ones: python data-samples/cut.py DATA_FOLDER."""

import gzip
import random
import re
import sys
from collections import defaultdict
from pathlib import Path

GENES = 1500
HERE = Path(__file__).parent
DOMAINS = {"interpro": "interpro_from_gaf_2014", "pfam": "pfam_2022", "prosite": "prosite_2022"}
OBO_LINES = ("id:", "name:", "def:", "namespace:", "alt_id:", "is_a:", "relationship: part_of")


def read(path):
    with gzip.open(path, "rt") as file:
        return file.read().splitlines()


def write(name, lines):
    (HERE / name).write_bytes(gzip.compress("".join(line + "\n" for line in lines).encode(), mtime=0))


def choose_genes(edges):
    """Short random walks, so that the slice keeps neighbourhoods. The later annotations play no part."""
    neighbours = defaultdict(list)
    for a, b in (line.split("\t")[:2] for line in edges):
        neighbours[a].append(b)
        neighbours[b].append(a)
    draw, names, chosen = random.Random(0), sorted(neighbours), set()
    while len(chosen) < GENES:
        gene = draw.choice(names)
        for _ in range(4):
            chosen.add(gene)
            gene = draw.choice(neighbours[gene])
    return chosen


def cut_gaf(lines, genes):
    """Of the rows that differ only in reference or source, the earliest."""
    rows = [line.split("\t") for line in lines if not line.startswith("!")]
    kept = {}
    for row in sorted((row for row in rows if row[2] in genes), key=lambda row: row[13]):
        kept.setdefault((row[2], row[3], row[4], row[6]), row)
    return [kept[key] for key in sorted(kept)]


def cut_fasta(lines, genes):
    """The entries of the genes, whatever the case of their symbols, by symbol."""
    entries = {}
    for entry in ("\n" + "\n".join(lines)).split("\n>")[1:]:
        if (symbol := re.search(r"GN=(\S+)", entry)) and symbol[1].upper() in genes:
            entries.setdefault(symbol[1], []).append(">" + entry)
    return entries


def cut_ontology(lines, used):
    header, *stanzas = "\n".join(lines).split("\n\n")
    terms = {}
    for stanza in stanzas:
        if stanza.startswith("[Term]") and "\nis_obsolete: true" not in stanza:
            kept = [
                re.sub(r'(?<=") \[.*', " []", line.partition(" ! ")[0])
                for line in stanza.split("\n")
                if line.startswith(OBO_LINES)
            ]
            terms[kept[0].removeprefix("id: ")] = "\n".join(kept)
    todo = [term for term, text in terms.items() if used.intersection(re.findall(r"id: (GO:\d+)", text))]
    needed = set()
    while todo:
        if (term := todo.pop()) not in needed:
            needed.add(term)
            todo += re.findall(r"(?:is_a:|part_of) (GO:\d+)", terms[term])
    head = [line for line in header.split("\n") if line.startswith(("format-version", "data-version", "ontology"))]
    return head + [f"\n[Term]\n{terms[term]}" for term in sorted(needed)]


def main(data):
    edges = read(data / "human/networks/ipi_from_gaf_2014.derived.tsv.gz")
    genes = choose_genes(edges)
    write("interactions.tsv.gz", [line for line in edges if genes.issuperset(line.split("\t"))])
    for name, source in DOMAINS.items():
        rows = read(data / f"human/features/{source}.derived.tsv.gz")
        write(f"{name}.tsv.gz", [row for row in rows if row.split("\t")[0] in genes])
    used = set()
    for year, source in (("2014", "goa_human_2014"), ("2019", "goa_human_2019-01")):
        lines = read(data / f"human/annotations/{source}.gaf.gz")
        rows = cut_gaf(lines, genes)
        used.update(row[4] for row in rows)
        write(f"human-{year}.gaf.gz", [line for line in lines[:50] if "gaf-version" in line] + [*map("\t".join, rows)])
    human = cut_fasta(read(data / "human/proteins.fasta.gz"), genes)
    write("human.fasta.gz", [line for entry in human.values() for line in entry])
    # Mouse genes that share a symbol with the slice's, which are mostly their orthologues.
    mouse = cut_fasta(read(data / "mouse/proteins.fasta.gz"), genes)
    write("mouse.fasta.gz", [line for entry in mouse.values() for line in entry])
    lines = read(data / "mouse/annotations/goa_mouse_2014.gaf.gz")
    rows = [row for row in cut_gaf(lines, mouse) if row[6] != "IEA"]
    used.update(row[4] for row in rows)
    write("mouse-2014.gaf.gz", [line for line in lines[:50] if "gaf-version" in line] + [*map("\t".join, rows)])
    write("go.obo.gz", cut_ontology(read(data / "ontology/go_2014-10-27.obo.gz"), used))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
