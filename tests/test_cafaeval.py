"""cafaeval is an oracle here: only its results are used."""

import numpy as np
import pytest
from cafaeval.evaluation import cafa_eval
from worlds import World, summary, table


def cafaeval_figures(obo, **options):
    full = cafa_eval(str(obo), "predictions", "truth.tsv", ia="ia.tsv", n_cpu=1, **options)[0].reset_index()
    aspects = {"biological_process": "BP", "molecular_function": "MF", "cellular_component": "CC"}
    return {
        aspects[namespace]: {
            "fmax": rows["f"].max(),
            "weighted_fmax": rows["f_w"].max(),
            "smin": rows["s_w"].min(),
            "smin_unweighted": rows["s"].min(),
            "coverage": rows["cov"].max(),
            "weighted_coverage": rows["cov_w"].max(),
        }
        for namespace, rows in full.groupby("ns")
    }


def assert_same(cli, obo, ours, theirs):
    cli(f"evaluate predictions --obo {obo} --truth truth.tsv --ia ia.tsv --cafa {ours} -o metrics")
    expected = cafaeval_figures(obo, **theirs)
    assert set(table("metrics/summary.tsv")["aspect"]) >= expected.keys() != set()
    for aspect, figures in expected.items():
        found = summary("metrics", aspect)
        assert {name: found[name] for name in figures} == pytest.approx(figures, abs=1e-8)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("", {}),
        ("--propagation fill", {"prop": "fill"}),
        ("--normalisation pred", {"norm": "pred"}),
        ("--normalisation gt --step 0.05", {"norm": "gt", "th_step": 0.05}),
        ("--no-roots", {"no_orphans": True}),
        ("--max-terms 3 --propagation fill --step 0.001", {"max_terms": 3, "prop": "fill", "th_step": 0.001}),
    ],
)
def test_random_cases(cli, tmp_path, seed, ours, theirs):
    world, draw = World(seed, genes=40, terms=20, modules=4), np.random.default_rng(seed)
    world.write(tmp_path)
    terms = list(world.parents)
    (tmp_path / "truth.tsv").write_text("".join(f"{row[0]}\t{row[1]}\n" for row in world.old))
    (tmp_path / "ia.tsv").write_text(
        "".join(f"{t}\t{max(0, draw.normal(1)):.4f}\n" for t in terms if draw.random() < 0.9)
    )
    rows = [(gene, term, draw.random()) for gene in world.genes[3:] for term in draw.choice(terms, draw.integers(30))]
    rows += [(row[0], row[1], draw.uniform(0.5, 1)) for row in world.old[20::2]]
    (tmp_path / "predictions").mkdir()
    lines = [f"{gene}\t{term}\t{score:.{1 + seed}f}\n" for gene, term, score in rows]
    (tmp_path / "predictions/mine.tsv").write_text("".join(lines))
    assert_same(cli, "go.obo", ours, theirs)


def test_real_predictions(cli, samples, tmp_path):
    import gzip

    (tmp_path / "go.obo").write_bytes(gzip.decompress((samples.data / "go.obo.gz").read_bytes()))
    with gzip.open(samples.truth, "rt") as file:
        rows = [line.split("\t") for line in file if not line.startswith("!")]
    kept = [row for row in rows if row[6] in ("IDA", "IMP") and row[8] == "F" and not row[3] and row[2] < "F"]
    (tmp_path / "truth.tsv").write_text("".join(f"{row[2]}\t{row[4]}\n" for row in kept))
    table(samples.out / "metrics/ia.tsv").to_csv("ia.tsv", sep="\t", header=False, index=False)
    cli(f"export {samples.out}/scores.h5 --top 60 --format cafa -o predictions/ours.txt")
    assert_same(cli, "go.obo", "", {})
