import gzip
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from conftest import ROOT
from scipy.special import softmax
from transformers import AutoModel, AutoTokenizer
from worlds import contents

import gopredict as gp
from gopredict.evidence.attention import attend


def test_esm_2_gives_the_vectors_of_a_plain_loop(cli):
    entries = gzip.decompress((ROOT / "data-samples/human.fasta.gz").read_bytes()).decode().split("\n>")[1:40]
    sequences = ["".join(entry.split("\n")[1:]) for entry in entries]
    sequences = [sequences[0][:80], sequences[1][:80], "MUXZ" + sequences[2][:200], "".join(sequences)[:1100]]
    Path("few.fasta").write_text("".join(f">p{number}\n{letters}\n" for number, letters in enumerate(sequences)))
    name = gp.EmbeddingSettings.model
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()

    def states(window):
        with torch.no_grad():
            return model(**tokenizer(window, return_tensors="pt")).last_hidden_state[0, 1:-1].numpy()

    windows = [[letters] if len(letters) < 1023 else [letters[:550], letters[550:]] for letters in sequences]
    expected = np.array([np.concatenate(list(map(states, own))).mean(axis=0) for own in windows])
    cli("embed few.fasta --precision float32 -o exact.h5")
    np.testing.assert_allclose(gp.load("exact.h5").vectors, expected, atol=1e-4)
    Path("one.fasta").write_text(f">p0\n{sequences[0]}\n")
    cli("embed one.fasta --precision bfloat16 -o rough.h5")
    assert 0.999 < np.corrcoef(gp.load("rough.h5").vectors[0], expected[0])[0, 1] < 1 - 1e-9


def test_shards_give_the_same_and_a_finished_output_is_kept(cli, files, tiny_model, monkeypatch):
    monkeypatch.setattr("gopredict.evidence.embed._RESIDUES_A_UNIT", 1000)
    command = f"embed {files.folder}/proteins.fasta --model {tiny_model}"
    cli(f"{command} --threads 1 -o whole.h5")
    for shard in (1, 2):
        cli(f"{command} --shard {shard}/2 -o parts/")
    cli("merge parts -o merged.h5")
    assert contents("whole.h5") == contents("merged.h5")
    assert "already finished" in cli(f"{command} -o whole.h5").stderr


def test_vectors_of_different_models_never_mix(cli, files, tiny_model):
    other = AutoModel.from_pretrained(shutil.copytree(tiny_model, "other"))
    other.embeddings.word_embeddings.weight.data *= 2
    other.save_pretrained("other")
    for number, model in enumerate((tiny_model, "other"), 1):
        cli(f"embed {files.folder}/proteins.fasta --model {model} -o {number}.h5")
        cli(f"embed {files.folder}/proteins.fasta --model {model} --shard {number}/2 -o parts/")
    assert "different jobs" in cli("merge parts -o merged.h5", fails=True).stderr
    command, matrix = f"build-networks --train {files.train} -o networks.h5", files.folder / "expression.tsv"
    for one, another in (("1.h5", "2.h5"), (matrix, matrix), ("1.h5", matrix)):
        assert "cannot mix" in cli(f"{command} --embeddings {one} --embeddings {another}", fails=True).stderr
    cli(f"{command} --embeddings {matrix}:model=mine --embeddings {matrix}:model=mine")


def test_the_network_has_the_cosines_of_the_standardised_vectors(cli, files, world):
    cli(f"build-networks --train {files.train} --embeddings {files.folder}/expression.tsv --top-k 200 -o networks.h5")
    vectors = (world.profiles - world.profiles.mean(axis=0)) / world.profiles.std(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = np.maximum(vectors @ vectors.T - np.eye(150), 0)
    scale = cosines.sum(axis=1) ** -0.5
    np.testing.assert_allclose(gp.load("networks.h5").layer(0).toarray(), scale[:, None] * cosines * scale, atol=1e-6)


@pytest.mark.parametrize(
    ("option", "cause"), [("--device abacus", "cannot use --device abacus"), ("--model .", "cannot load")]
)
def test_a_wrong_model_or_device_gets_a_message(cli, files, option, cause):
    assert cause in cli(f"embed {files.folder}/proteins.fasta {option} -o out.h5", fails=True).stderr


@pytest.mark.parametrize(("length", "size"), [(1, 16), (33, 16), (130, 6), (67, 64)])
def test_attention_is_its_formula(length, size):
    queries, keys, values = np.random.default_rng(length).normal(size=(3, 2, length, size)).astype(np.float32)
    expected = softmax(queries.astype(float) @ keys.transpose(0, 2, 1), axis=2) @ values
    np.testing.assert_allclose(attend(queries, keys, values), expected, atol=1e-4)
