"""A protein language model of the ESM-2 family, through transformers, which is an optional extra."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np
from xxhash import xxh3_128

from gopredict.errors import UserError
from gopredict.evidence.attention import attend
from gopredict.model.arrays import Array
from gopredict.settings import EmbeddingSettings

try:
    import torch
    import transformers
except ImportError as error:
    raise UserError(
        f"`embed` needs PyTorch and transformers ({error}): install gopredict with its `embed` extra"
    ) from None

# ESM-2 was trained on 1,024 tokens, two of which mark the ends.
WINDOW = 1022
# On a processor, a batch should stay in the cache.
_TOKENS_ON_CPU, _TOKENS_ON_DEVICE = 1024, 16384
_LOADING = threading.Lock()


@dataclass(frozen=True)
class LanguageModel:
    """`tokens` gives the token of each ASCII letter, and `weights` is a checksum of the parameters."""

    network: Any
    tokens: Array
    ends: tuple[int, int]
    weights: str
    device: Any
    in_bfloat16: bool

    def embed(self, sequences: Sequence[str]) -> Array:
        """The mean over each protein's residues, of the last layer. A long protein is cut into equal windows."""
        windows = [
            (protein, window)
            for protein, letters in enumerate(sequences)
            for window in np.array_split(
                self.tokens[np.frombuffer(letters.encode(), np.uint8)], -(-len(letters) // WINDOW)
            )
        ]
        sums = np.zeros((len(sequences), self.network.config.hidden_size))
        budget = _TOKENS_ON_CPU if self.device.type == "cpu" else _TOKENS_ON_DEVICE
        # Only windows of one length share a batch, so nothing is padded or masked.
        for length, group in groupby(sorted(windows, key=lambda pair: len(pair[1])), lambda pair: len(pair[1])):
            proteins, tokens = zip(*group)
            for start in range(0, len(tokens), step := max(1, budget // length)):
                np.add.at(
                    sums, list(proteins[start : start + step]), self._sums(np.array(tokens[start : start + step]))
                )
        return (sums / np.array([[len(letters)] for letters in sequences])).astype(np.float32)

    def _sums(self, tokens: Array) -> Array:
        marked = torch.from_numpy(np.pad(tokens, [(0, 0), (1, 1)], constant_values=[(0, 0), self.ends]))
        try:
            with torch.inference_mode(), torch.autocast(self.device.type, torch.bfloat16, self.in_bfloat16):
                states = self.network(input_ids=marked.to(self.device)).last_hidden_state
        except torch.OutOfMemoryError:
            raise UserError(f"{self.device} ran out of memory: choose a smaller `model=`, or `threads=1`") from None
        return states[:, 1:-1].float().sum(dim=1).cpu().numpy()


def _attention(module: Any, query: Any, key: Any, value: Any, mask: Any, scaling: float, **_: Any) -> tuple[Any, None]:
    """As transformers calls it. There is never padding to mask."""
    parts = (part.flatten(0, 1).float().contiguous().numpy() for part in (query * scaling, key, value))
    return torch.from_numpy(attend(*parts)).view(query.shape).transpose(1, 2), None


def language_model(settings: EmbeddingSettings) -> LanguageModel:
    """Loaded once in each process."""
    with _LOADING:
        return _loaded(settings)


def use_one_thread() -> None:
    torch.set_num_threads(1)


@cache
def _loaded(settings: EmbeddingSettings) -> LanguageModel:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    device = _device(settings.device)
    try:
        if (
            kind := transformers.AutoConfig.from_pretrained(settings.model, trust_remote_code=False).model_type
        ) != "esm":
            raise UserError(f"{settings.model} is a model of the kind {kind}: `embed` runs those of the ESM-2 family")
        tokenizer = transformers.EsmTokenizer.from_pretrained(settings.model)
        network = transformers.EsmModel.from_pretrained(settings.model, add_pooling_layer=False).float().eval()
    except (OSError, ValueError, TypeError) as error:
        raise UserError(
            f"cannot load the model {settings.model} ({str(error).splitlines()[0][:200]}). Give a name on the Hugging "
            "Face hub or, where there is no network, a folder that `hf download` filled"
        ) from None
    checksum, vocabulary = xxh3_128(), tokenizer.get_vocab()
    for name, values in sorted(network.named_parameters()):
        checksum.update(b"" if "contact" in name else values.detach().contiguous().numpy().data)
    for layer in network.encoder.layer:
        # The same function as the model's own, in one pass over the values instead of five.
        layer.intermediate = torch.nn.Sequential(layer.intermediate.dense, torch.nn.GELU())
    if device.type == "cpu":
        transformers.AttentionInterface.register("gopredict", _attention)
        network.set_attn_implementation("gopredict")
    tokens = np.array([vocabulary.get(chr(code), vocabulary["X"]) for code in range(128)], np.int64)
    in_bfloat16 = settings.precision == "bfloat16" or (settings.precision == "auto" and _has_bfloat16(device))
    ends = vocabulary[tokenizer.cls_token], vocabulary[tokenizer.eos_token]
    for layer in network.modules() if in_bfloat16 else ():
        if isinstance(layer, torch.nn.Linear):
            # Autocast would convert the weights again for each batch.
            layer.bfloat16()
    return LanguageModel(network.to(device), tokens, ends, checksum.hexdigest(), device, in_bfloat16)


def _device(name: str) -> Any:
    try:
        return torch.zeros(1, device=name).cpu().to(name).device
    except (RuntimeError, AssertionError, NotImplementedError, ImportError) as error:
        raise UserError(f"PyTorch cannot use `device={name}` ({str(error).splitlines()[0][:160]})") from None


def _has_bfloat16(device: Any) -> bool:
    """In hardware. Where it is emulated, it is slower than float32."""
    if device.type == "cpu":
        return any(torch.cpu.get_capabilities().get(unit) for unit in ("amx_bf16", "avx512_bf16"))
    return device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
