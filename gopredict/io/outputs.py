"""What one command writes: artifacts, tables, figures and shards, all with one provenance."""

import json
import logging
import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Protocol

from gopredict.compute.executor import Executor
from gopredict.compute.job import Job
from gopredict.io.artifacts.parts import Shard, is_finished, write_part
from gopredict.io.artifacts.provenance import History
from gopredict.io.artifacts.store import PART, FilePath, kind_of, write
from gopredict.io.earlier_outputs import OutputRecord
from gopredict.io.staging import Staging
from gopredict.io.tsv import tsv_text

log = logging.getLogger(__name__)


class Study(Protocol):
    """The result of evaluate, compare, tune or ads."""

    @property
    def tables(self) -> Mapping[str, Any]: ...

    def figures(self) -> Mapping[str, Any]: ...


class Outputs(Staging):
    def __init__(self, history: History) -> None:
        super().__init__()
        self.history, self.folder = history, Path()

    def into(self, folder: FilePath) -> Outputs:
        """Make the folder this command's: what it wrote there before and does not write now will go."""
        self.folder, self.record = Path(folder), OutputRecord(Path(folder), self.history.command)
        self.check(self.record.path)
        return self

    def save(self, path: FilePath, value: Any) -> Path:
        """Returns where the artifact can be read until the command ends."""
        with self.path(path, kind_of(value)) as temporary:
            write(value, temporary, self.history.provenance)
        return temporary

    def text(self, path: FilePath | None, pieces: Iterable[str]) -> None:
        """With no path, standard output."""
        if path is None or path in ("-", "/dev/stdout"):
            sys.stdout.writelines(pieces)
            sys.stdout.flush()
            return
        with self.path(path) as temporary, open(temporary, "w", encoding="utf-8") as file:
            file.writelines(pieces)

    def table(self, path: FilePath | None, table: Any) -> None:
        self.text(path, tsv_text([table]))

    def study(self, folder: Path, study: Study) -> None:
        self.text(folder / "provenance.json", [json.dumps(self.history.provenance, indent=1, default=str)])
        for name, figure in study.figures().items():
            with self.path(folder / f"{name}.png") as temporary:
                figure.savefig(temporary, format="png", dpi=130)
        for name, table in study.tables.items():
            if len(table):
                self.table(folder / f"{name}.tsv", table)

    def target(self, path: str, kind: str, shard: Shard | None = None) -> Path:
        """The path of a stage's output, checked before any work. With no kind it is a folder; a shard is one file."""
        target = Path(path)
        if shard and (target.is_dir() or path.endswith(os.sep)):
            target /= "part-{}-of-{}.h5".format(*shard)
        if shard or kind:
            self.check(target, PART if shard else kind)
        else:
            self.into(target)
        return target

    def result(self, target: Path, value: Any) -> None:
        (self.study if hasattr(value, "tables") else self.save)(target, value)

    def job(self, target: Path, job: Job, executor: Executor, shard: Shard | None, keep: bool = False) -> None:
        """The whole job's result, or one shard for `merge`. A finished shard stays and, with `keep`, a result too."""
        if (shard or keep) and is_finished(target, shard, self.history.provenance):
            log.info("%s is already finished", target)
            target.touch()
        elif not shard:
            self.result(target, job.run(executor))
        else:
            with self.path(target, PART) as temporary:
                write_part(temporary, job.assembler, job.results(executor, *shard), shard, self.history.provenance)
