import os
import shlex
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings
from worlds import World

from gopredict.cli import main

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
ROOT = Path(__file__).parents[1]


def require(program):
    """Its path. Without it the test is skipped, except in CI."""
    if not shutil.which(program) and not os.environ.get("GOPREDICT_REQUIRE_TOOLS"):
        pytest.skip(f"{program} is not on the PATH")
    return shutil.which(program)


def file_of(kind):
    """Where the commands of `making` write, inside out/."""
    return "genome/scores.h5" if kind == "genome-scores" else f"{kind}.h5"


def invoke(command, fails=False, stdin=None):
    result = CliRunner().invoke(main, shlex.split(command), input=stdin, catch_exceptions=False)
    assert (result.exit_code != 0) == fails, result.output
    return result


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command line in an empty folder. It must succeed or, with `fails`, end in a message."""
    monkeypatch.chdir(tmp_path)
    return invoke


@pytest.fixture(scope="session")
def world():
    return World(0)


@pytest.fixture(scope="session")
def files(world, tmp_path_factory):
    """The world as users' files, and the artifacts of a run on them."""
    folder = tmp_path_factory.mktemp("world")
    world.write(folder)
    world.write_proteins(folder)
    labels = f"--obo {folder}/go.obo --gaf {folder}/old.gaf"
    sources = f"--edges {folder}/ppi.tsv --profiles {folder}/expression.tsv --attributes {folder}/domains.tsv"
    invoke(f"run {labels} {sources} --method swsn-albias --truth {folder}/new.gaf -o {folder}/out")
    others = f"--gaf {folder}/mouse.gaf --sequences {folder}/mouse.fasta"
    invoke(f"reference --obo {folder}/go.obo {others} --engine hmmer -o {folder}/reference.h5")
    invoke(f"search {folder}/proteins.fasta --reference {folder}/reference.h5 --engine hmmer -o {folder}/hits.h5")
    artifacts = {name: folder / "out" / f"{name}.h5" for name in ("train", "networks", "bias", "composite", "scores")}
    return SimpleNamespace(
        others=others,
        reference=folder / "reference.h5",
        hits=folder / "hits.h5",
        genome=f"--sequences {folder}/proteins.fasta --reference {folder}/reference.h5 --hits {folder}/hits.h5",
        folder=folder,
        out=folder / "out",
        labels=labels,
        sources=sources,
        truth=folder / "new.gaf",
        **artifacts,
    )


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """A folder with a language model of ESM-2's design, small and untrained."""
    import torch
    from transformers import EsmConfig, EsmModel

    folder = tmp_path_factory.mktemp("model")
    tokens = ["<cls>", "<pad>", "<eos>", "<unk>", *"LAGVSERTIDPKQNFYMHWCXBUZO", "<mask>"]
    (folder / "vocab.txt").write_text("\n".join(tokens))
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    torch.manual_seed(0)
    config = EsmConfig(
        vocab_size=len(tokens), mask_token_id=len(tokens) - 1, pad_token_id=1, position_embedding_type="rotary", **sizes
    )
    EsmModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def making(files, tiny_model):
    """For each kind of artifact, a command that writes it to out/."""
    return {
        "annotations": f"annotations {files.labels} -o out/annotations.h5",
        "truth": f"split {files.train} -o out",
        "reference": f"reference --obo {files.folder}/go.obo {files.others} --no-ranker -o out/reference.h5",
        "hits": f"search {files.folder}/proteins.fasta --engine hmmer --threads 1 -o out/hits.h5",
        "embeddings": f"embed {files.folder}/proteins.fasta --model {tiny_model} -o out/embeddings.h5",
        "networks": f"build-networks --train {files.train} {files.sources} -o out/networks.h5",
        "bias": f"labelbias {files.train} -o out/bias.h5",
        "composite": f"combine {files.networks} {files.bias} -o out/composite.h5",
        "scores": f"solve {files.composite} {files.bias} -o out/scores.h5",
        "top-scores": f"solve {files.composite} {files.bias} --top 5 -o out/top-scores.h5",
        "genome-scores": f"run {files.genome} -o out/genome",
        "ranker": f"rerank {files.scores} --export-model out/ranker.h5 -o out/learned.h5",
        "part": f"solve {files.composite} {files.bias} --shard 1/1 -o out/part.h5",
    }


@pytest.fixture(scope="session")
def artifacts(making, tmp_path_factory):
    folder = tmp_path_factory.mktemp("artifacts")
    for command in making.values():
        invoke(command.replace(" out", f" {folder}"))
    return {kind: folder / file_of(kind) for kind in making}


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    """A run on the real sample data."""
    data, out = ROOT / "data-samples", tmp_path_factory.mktemp("samples")
    domains = " ".join(f"--attributes {data}/{name}.tsv.gz" for name in ("interpro", "pfam", "prosite"))
    inputs = f"--obo {data}/go.obo.gz --gaf {data}/human-2014.gaf.gz --edges {data}/interactions.tsv.gz {domains}"
    invoke(f"run {inputs} --aspect MF --method swsn-albias --truth {data}/human-2019.gaf.gz -o {out}")
    return SimpleNamespace(data=data, out=out, inputs=inputs, truth=data / "human-2019.gaf.gz")
