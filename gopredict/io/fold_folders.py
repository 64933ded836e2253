"""The folders of `split --folds`."""

import re
from collections.abc import Sequence
from pathlib import Path

from gopredict.errors import UserError
from gopredict.io.artifacts.hdf5 import is_hdf5
from gopredict.io.artifacts.store import Stored
from gopredict.io.readers.specs import InputFile

_FOLD = re.compile(r"fold-(\d+)")
_SCORES = ("scores", "top-scores")


def fold_folders(given: Sequence[InputFile]) -> list[Path]:
    """In the order of their numbers: those that are given, and those inside a given folder."""
    paths = [Path(file.path).absolute() for file in given if Path(file.path).is_dir()]
    inside = (own for path in paths for own in ([path] if _FOLD.fullmatch(path.name) else path.iterdir()))
    folds = sorted((int(match[1]), path) for path in inside if (match := _FOLD.fullmatch(path.name)) and path.is_dir())
    if len({number for number, _ in folds}) < len(folds):
        raise UserError("two folds have the same number: give the folds of one split")
    return [path for _, path in folds]


def sides_of(fold: Path) -> list[InputFile]:
    if missing := [name for name in ("train.h5", "truth.h5") if not (fold / name).is_file()]:
        raise UserError(f"{fold} has no {missing[0]}: give the folder that `split` wrote")
    return [InputFile(str(fold / f"{role}.h5"), role) for role in ("train", "truth")]


def predictions_in(fold: Path, beside_the_split: bool) -> dict[str, InputFile]:
    """By their paths inside it. In the split's own folder, the other files are no predictions, so only scores count."""
    files = InputFile(str(fold), "predictions").inside("**/*")
    if beside_the_split or any(is_hdf5(file.path) for file in files.values()):
        files = {name: file for name, file in files.items() if is_hdf5(file.path) and _kind(file) in _SCORES}
    if not files:
        raise UserError(f"{fold} holds no scores: write each fold's into its own folder")
    return files


def _kind(file: InputFile) -> str:
    stored = Stored.open(file.path)
    stored.file.close()
    return stored.kind
