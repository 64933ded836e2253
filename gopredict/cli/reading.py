"""Options that name files, read into the library's values."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import gopredict as gp
from gopredict.errors import UserError
from gopredict.evidence.kinds import SOURCE_KINDS
from gopredict.genes.proteins import aliases_of
from gopredict.io.artifacts.hdf5 import is_hdf5
from gopredict.io.fold_folders import sides_of
from gopredict.io.inputs import Inputs
from gopredict.io.readers.specs import InputFile
from gopredict.model.proteins import Proteins

if TYPE_CHECKING:
    from gopredict.cli.options import Candidates, Companions, LabelFiles, ProteinFiles
    from gopredict.genes.annotate import Later
    from gopredict.io.artifacts.store import Stored
    from gopredict.model.annotations import Annotations
    from gopredict.model.networks import Composite, Networks
    from gopredict.model.ranker import Ranker
    from gopredict.model.records import Records

_OTHER_KINDS = ("obo", "gaf", "ids", "sequences", "embeddings")
_TUNED = {"pseudocount", "growth", "mu"}


class Reader(Inputs):
    def __exit__(self, *failure: Any) -> Any:
        if failure[0] is None:
            self.warn_of_circles("gaf", list(SOURCE_KINDS))
        return super().__exit__(*failure)

    def names(self, file: InputFile | None) -> list[str]:
        return self.optional(gp.read_names, file) or []

    def candidates(self, given: Candidates) -> gp.CandidateSettings:
        return gp.CandidateSettings(given.uncharacterised, tuple(self.names(given.among)), given.dubious)

    def alias_tables(self, files: Sequence[InputFile]) -> list[Records]:
        return [self.text(gp.read_aliases, file) for file in files]

    def annotations(self, files: LabelFiles, genes: Sequence[str]) -> Annotations:
        if not files.gaf:
            raise UserError("give the annotations: --gaf, or a --manifest that lists them")
        evidence = gp.Evidence(files.evidence, files.exclude_evidence)
        ontology, ids = self.optional(gp.read_ontology, files.obo), self.alias_tables(files.ids)
        return self.learned(
            gp.annotate(self.text(gp.read_labels, files.gaf), ontology, ids, evidence, files.key, genes)
        )

    def sources(self, files: Sequence[InputFile]) -> Iterator[Records]:
        """Each file's role is its kind."""
        for file in files:
            yield from SOURCE_KINDS[file.role].read(self.source(file), self.executor)

    def manifest(self, file: InputFile) -> list[InputFile]:
        from gopredict.io.readers.lists import MANIFEST_NAME, read_manifest

        file = replace(file, path=os.path.join(file.path, MANIFEST_NAME)) if os.path.isdir(file.path) else file
        return self.text(read_manifest, file, kinds=[*SOURCE_KINDS, *_OTHER_KINDS])

    def folds(self, folders: Sequence[Path]) -> Iterator[Any]:
        for train, truth in list(map(sides_of, folders)):
            yield self.load(train, "annotations"), self.load(truth, "truth")

    def proteome(self, files: ProteinFiles, as_genes: bool = False) -> gp.Proteome:
        stored = [file for file in files.hits if is_hdf5(file.path)]
        if len(files.sequences) > 1 or (stored and len(files.hits) > 1):
            raise UserError("give one file as `sequences=`, and as `hits=` either one hits.h5 or tables")
        sequences = self.optional(gp.read_sequences, next(iter(files.sequences), None))
        reference = self.load(files.reference, "reference") if files.reference else None
        if as_genes and sequences and reference:
            proteins = Proteins.of(sequences)
            self.learned(
                SimpleNamespace(
                    genes=proteins.names, aliases=aliases_of(proteins), ontology=reference.annotations.ontology
                )
            )
        return gp.Proteome(
            sequences,
            reference,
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
            return self.load(file, "scores", "top-scores", "genome-scores", "bare-scores")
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
