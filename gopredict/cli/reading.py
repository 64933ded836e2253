"""Options that name files, read into the library's values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import gopredict as gp
from gopredict.errors import UserError
from gopredict.evidence.kinds import SOURCE_KINDS
from gopredict.io.artifacts.hdf5 import is_hdf5
from gopredict.io.inputs import Inputs
from gopredict.io.readers.specs import InputFile

if TYPE_CHECKING:
    from gopredict.cli.options import Companions, LabelFiles, ProteinFiles
    from gopredict.genes.annotate import Later
    from gopredict.io.artifacts.store import Stored
    from gopredict.model.annotations import Annotations
    from gopredict.model.networks import Composite, Networks
    from gopredict.model.ranker import Ranker
    from gopredict.model.records import Records

_TUNED = {"pseudocount", "growth", "mu"}


class Reader(Inputs):
    def __exit__(self, *failure: Any) -> Any:
        if failure[0] is None:
            self.warn_of_circles("gaf", list(SOURCE_KINDS))
        return super().__exit__(*failure)

    def names(self, file: InputFile | None) -> list[str]:
        return self.optional(gp.read_names, file) or []

    def alias_tables(self, files: Sequence[InputFile]) -> list[Records]:
        return [self.text(gp.read_aliases, file) for file in files]

    def annotations(self, files: LabelFiles, genes: Sequence[str]) -> Annotations:
        evidence = gp.Evidence(files.evidence, files.exclude_evidence)
        ontology, ids = self.optional(gp.read_ontology, files.obo), self.alias_tables(files.ids)
        return self.learned(
            gp.annotate(self.text(gp.read_labels, files.gaf), ontology, ids, evidence, files.key, genes)
        )

    def sources(self, files: Sequence[InputFile]) -> Iterator[Records]:
        """Each file's role is its kind, or `manifest`."""
        from gopredict.io.readers.lists import read_manifest

        for file in files:
            if file.role == "manifest":
                yield from self.sources(self.text(read_manifest, file, kinds=list(SOURCE_KINDS)))
            else:
                yield from SOURCE_KINDS[file.role].read(self.source(file), self.executor)

    def proteome(self, files: ProteinFiles) -> gp.Proteome:
        stored = [file for file in files.hits if is_hdf5(file.path)]
        if len(files.sequences) > 1 or (stored and len(files.hits) > 1):
            raise UserError("give one file as `sequences=`, and as `hits=` either one hits.h5 or tables")
        return gp.Proteome(
            self.optional(gp.read_sequences, next(iter(files.sequences), None)),
            self.load(files.reference, "reference") if files.reference else None,
            self.load(stored[0], "hits") if stored else [self.text(gp.read_hits, file) for file in files.hits],
            [self.text(gp.read_embeddings, file) for file in files.embeddings],
            gp.SearchSettings(files.engine),
        )

    def networks(self, files: Sequence[InputFile]) -> Networks:
        return self.learned(_united([self.open(file, "networks") for file in files]))

    def later(self, file: InputFile | None) -> Later | None:
        """A truth, as any label format or as an artifact."""
        return self.truth(file) if file else None

    def truth(self, file: InputFile) -> Later:
        return self.load(file, "truth", "annotations") if is_hdf5(file.path) else self.text(gp.read_labels, file)

    def ranker(self, file: InputFile | None) -> Ranker | None:
        return self.load(file, "ranker") if file else None

    def predictions(self, file: InputFile) -> Any:
        """A table is read only when its turn comes."""
        if is_hdf5(file.path):
            return self.load(file, "scores", "top-scores", "bare-scores")
        return partial(self.text, gp.read_predictions, file)

    def behind(self, scores: Stored, files: Companions) -> tuple[Networks, Composite]:
        networks = _united(self.companions(scores, "networks", files.networks))
        return networks, self.companions(scores, "composite", [files.composite] if files.composite else [])[0].value()

    def train_behind(self, scores: Stored, files: Companions) -> Stored:
        return self.companions(scores, "train", [files.train] if files.train else [])[0]

    def tuned_parameters(self, file: InputFile) -> dict[str, float]:
        found = self.text(gp.read_named_numbers, file)
        if not found.keys() <= _TUNED:
            raise UserError(f"{file.path}: expected rows for {', '.join(sorted(_TUNED))}, as `tune` writes them")
        return found


def _united(parts: Sequence[Stored]) -> Networks:
    from gopredict.evidence.joining import united

    return united([part.value() for part in parts])
