"""What a careful user would write with SciPy and pandas, and the peers. Each runs as a process of its own.

Those that print a number give seconds for one term or set, timed on a sample and without start-up or I/O.
"""

import sys
import time

import numpy as np

SAMPLE = 96


def _timed_each(work, items):
    start = time.perf_counter()
    for item in items:
        work(item)
    print((time.perf_counter() - start) / len(items))


def _system(matrix):
    from scipy.sparse import diags_array

    return (diags_array(1 + matrix.sum(axis=1)) - matrix).tocsr()


def cg(composite, bias):
    from scipy.sparse.linalg import cg

    import gopredict as gp
    from gopredict.compute.panels import panel_slices
    from gopredict.propagation.priors import targets
    from gopredict.propagation.term_panel import TermPanel

    networks, bias = gp.load(composite).networks, gp.load(bias)
    bias = bias.over(networks.genes).for_terms(np.linspace(0, len(bias.terms) - 1, SAMPLE).astype(int))
    biases = np.hstack([targets(TermPanel(bias, block)) for block in panel_slices(SAMPLE)]).T.astype(float) * 2 - 1
    system = _system(networks.stack.astype(float))
    _timed_each(lambda y: cg(system, y, rtol=1e-5), np.ascontiguousarray(biases))


def genemania(networks, bias):
    """For each term: fit the weights, add the networks up, and solve."""
    from scipy.sparse.linalg import cg

    import gopredict as gp

    networks, bias = gp.load(networks), gp.load(bias)
    layers = [networks.layer(position).astype(float) for position in range(len(networks.names))]
    positives, size = bias.over(networks.genes).positives, len(networks.genes)

    def solve(term):
        inside = positives[[term]].toarray()[0] > 0
        p, q = inside.sum(), size - inside.sum()
        rows = [layer[np.flatnonzero(inside)] for layer in layers]
        copies, target = np.where(inside, 1.0, 2.0), np.where(inside, (2 * q / size) ** 2, -4 * p * q / size**2)
        pairs, products = p * (p - 1) + 2 * p * q, np.eye(len(layers) + 1)
        products[0, 0] = 1 / pairs
        for h, one in enumerate(rows, 1):
            products[0, h] = products[h, 0] = (one @ copies).sum() / pairs
            for g, other in enumerate(rows[:h], 1):
                products[g, h] = products[h, g] = (g == h) + (one.multiply(other) @ copies).sum()
        right = np.array(
            [(p * (copies @ target) - p * target.max()) / pairs, *((one @ (copies * target)).sum() for one in rows)]
        )
        kept = np.arange(len(right))
        while (weights := np.linalg.solve(products[np.ix_(kept, kept)], right[kept]))[1:].min(initial=0) < 0:
            kept = kept[(weights >= 0) | (kept == 0)]
        shares = {h: w / weights[1:].sum() for h, w in zip(kept[1:], weights[1:]) if w > 0}
        shares = shares or dict.fromkeys(range(1, len(right)), 1 / len(layers))
        summed = sum(share * layers[h - 1] for h, share in shares.items())
        cg(_system(summed), 2.0 * inside - 1, rtol=1e-5)

    _timed_each(solve, np.linspace(0, positives.shape[0] - 1, SAMPLE // 3).astype(int))


def product(path):
    """Read a matrix and multiply it with itself in float32, a block of rows at a time."""
    import pandas as pd

    values = pd.read_csv(path, sep="\t", index_col=0).to_numpy(np.float32)
    out = np.empty((256, len(values)), np.float32)
    for start in range(0, len(values), 256):
        block = values[start : start + 256]
        np.matmul(block, values.T, out=out[: len(block)])


def read_links(path, strings="arrow"):
    """With Arrow's strings, which it uses wherever PyArrow is installed, pandas 3.1 reads on several threads."""
    if strings == "python":
        sys.modules["pyarrow"] = None
    import pandas as pd

    pd.read_csv(path, sep=" ")


def imports():
    import click, h5py, numba, pandas, scipy.sparse, threadpoolctl  # noqa: E401, F401, I001  # fmt: skip


def imports_and_reading(path):
    """What scoring a table cannot do without: our libraries, and Arrow's own threaded reader."""
    imports()
    from pyarrow import csv

    csv.read_csv(path, parse_options=csv.ParseOptions(delimiter="\t"))


def cafaeval(obo, predictions, truth, ia):
    from cafaeval.evaluation import cafa_eval

    full = cafa_eval(obo, predictions, truth, ia=ia, n_cpu=2)[0].reset_index()
    for namespace, rows in full.groupby("ns"):
        print(namespace, rows["f"].max(), rows["f_w"].max(), rows["s_w"].min(), rows["cov"].max())


def cafaeval_set(obo, predictions, truth):
    """Fmax and Smin of one set, with the ontology and the truth already loaded."""
    from cafaeval.evaluation import evaluate_prediction
    from cafaeval.parser import gt_parser, obo_parser, pred_parser

    ontologies = obo_parser(obo, ("is_a", "part_of"), None, True)
    true, thresholds = gt_parser(truth, ontologies), np.arange(0.01, 1, 0.01)

    def score(path):
        evaluate_prediction(pred_parser(path, ontologies, true, "max", None), true, ontologies, thresholds, n_cpu=2)

    _timed_each(score, [predictions])


def embed(fasta):
    """One protein at a time, in float32, with PyTorch's own threads and the same windows."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    name = "facebook/esm2_t6_8M_UR50D"
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()
    with open(fasta) as file:
        sequences = ["".join(entry.split("\n")[1:]) for entry in file.read().split("\n>")]
    with torch.inference_mode():
        for letters in sequences:
            windows = map("".join, np.array_split(list(letters), -(-len(letters) // 1022)))
            states = [model(**tokenizer(window, return_tensors="pt")).last_hidden_state[0, 1:-1] for window in windows]
            torch.cat(states).mean(dim=0)


def multiply_add_peak():
    """GFLOP/s of a large float32 matrix product, as a measure of what the processor can do."""
    a = np.ones((4000, 4000), np.float32)
    a @ a
    start = time.perf_counter()
    a @ a
    print(2 * 4000**3 / (time.perf_counter() - start) / 1e9)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
