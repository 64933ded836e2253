"""How a source is named: FILE, or FILE:key=value:key=value."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from glob import glob
from pathlib import Path

from gopredict.errors import UserError

OPTIONS = {
    "name": "the network's name",
    "format": "the format, where it is not recognised",
    "columns": "columns by name or number: gene,gene[,weight]; gene[,sample...]; gene,feature; gene,term[,label]",
    "header": "yes or no",
    "separator": "tab, comma, semicolon, space or pipe",
    "decimal": "comma or point",
    "member": "part of the name of the file to read in a zip archive, or of a workbook's sheet",
    "taxon": "NCBI taxon ids to keep",
    "species": "the NCBI taxon that all of a FASTA or annotation file counts as, where it states none or a strain's",
    "model": "the model behind embeddings that `embed` did not make",
    "channels": "STRING channels, BioGRID or MITAB types (physical, genetic), SIF relations, or all",
    "min-score": "the lowest edge weight to keep",
    "namespace": "what bare numbers are: entrez, hgnc, omim, rgd, mgi, biogrid or probe",
    "log": "yes, for log2(1 + x) of a profile matrix; no, to keep counts as they are",
    "normalise": "yes or no: whether profiles are counts, to be scaled by library size and logged",
    "transpose": "yes, if a matrix has its genes in columns",
    "correlation": "pearson or spearman",
    "top-k": "neighbours to keep for each gene",
}
_TRAILING_OPTION = re.compile(r"(.+):([a-z_-]+)=([^=/]*)", re.S)


@dataclass(frozen=True)
class InputFile:
    """A file as the user named it. `role` is the part that it plays: its option, or its kind in a manifest,
    which may also give its checksum."""

    path: str
    role: str
    options: dict[str, str] = field(default_factory=dict)
    sha256: str = ""

    def inside(self, pattern: str) -> dict[str, InputFile]:
        """A folder's visible files that match, by their paths inside it; or this file, by its path."""
        if not os.path.isdir(self.path):
            return {self.path: self}
        paths = [
            path
            for path in sorted(glob(pattern, root_dir=self.path, recursive=True))
            if Path(self.path, path).is_file()
        ]
        if not paths:
            raise UserError(f"{self.path}: the folder holds no {pattern.strip('*/') or 'visible'} file")
        return {path: replace(self, path=str(Path(self.path, path))) for path in paths}


def split_options(text: str) -> tuple[str, dict[str, str]]:
    """'ppi.tsv:name=y2h:columns=2,3' as a path and its options."""
    options: dict[str, str] = {}
    while not os.path.exists(text) and (match := _TRAILING_OPTION.fullmatch(text)):
        text, options = match[1], {match[2]: match[3]} | options
    return text, checked(options, text)


def checked(options: Mapping[str, object], where: str) -> dict[str, str]:
    """Keys and values as the command line spells them."""
    spelled = {str(key).strip().lower().replace("_", "-"): value for key, value in options.items()}
    if unknown := sorted(spelled.keys() - OPTIONS.keys()):
        raise UserError(f"{where}: unknown option {unknown[0]!r}; there are {', '.join(OPTIONS)}")
    return {key: _as_text(value) for key, value in spelled.items() if value is not None}


def _as_text(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
