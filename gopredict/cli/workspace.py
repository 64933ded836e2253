"""One command's options, inputs and outputs, and the provenance that ties them together."""

import json
import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import IO, Any, TypeVar

import click
from click.core import ParameterSource

from gopredict.artifacts import store
from gopredict.artifacts.earlier import OutputRecord
from gopredict.artifacts.parts import is_finished, write_part
from gopredict.artifacts.provenance import Provenance, describe
from gopredict.artifacts.staging import Staging
from gopredict.artifacts.tsv import write_tsv
from gopredict.cli.values import INPUT
from gopredict.compute.budget import granted_memory, granted_threads
from gopredict.compute.executor import Executor
from gopredict.compute.job import Job
from gopredict.errors import NamesDoNotFit, UserError
from gopredict.readers.source import Source
from gopredict.readers.specs import split_options

log = logging.getLogger(__name__)
Settings = TypeVar("Settings")
# These say where and how fast a command runs, not what it computes.
_CIRCUMSTANCES = {"threads", "memory", "quiet", "output", "shard", "scheduler", "dropped", "export_negatives"}


class Workspace:
    """`workspace["name"]` is an option's value, or None where the command has no such option."""

    def __init__(self, context: click.Context) -> None:
        self.context = context
        self.executor = _executor(self["threads"], self["memory"], self["scheduler"])
        self.staging = Staging()
        self.staging.inputs += context.meta.get("inputs", [])
        self.inputs: list[Source | dict[str, Any]] = []
        self._roles: list[str] = []
        self.origin: Provenance | None = None
        self._stack = ExitStack()
        self._in_effect: dict[str, Any] = {}
        self.part: dict[str, Any] = {}
        self._described = False
        self._checksums = ThreadPoolExecutor(1)

    def __enter__(self) -> "Workspace":
        self._stack.enter_context(self.staging)
        return self

    def __exit__(self, *error: Any) -> None:
        self._stack.__exit__(*error)
        artifacts = [entry["path"] for entry in self.inputs if isinstance(entry, dict)]
        if isinstance(error[1], NamesDoNotFit) and len(artifacts) == len(self.inputs) > 1:
            raise UserError(f"{' and '.join(artifacts)} do not fit: {error[1]}")

    def __getitem__(self, name: str) -> Any:
        return self.context.params.get(name)

    def typed(self, name: str) -> bool:
        """Whether the user gave the option."""
        return self.context.get_parameter_source(name) not in (None, ParameterSource.DEFAULT)

    def settings(self, base: Settings, **others: Any) -> Settings:
        """The settings with every field that the user gave an option for."""
        names = [field.name for field in fields(base)]  # type: ignore[arg-type]
        typed = {name: self[name] for name in names if self.typed(name)}
        settings = replace(base, **({name: others[name] for name in names if name in others} | typed))  # type: ignore[type-var]
        self.in_effect(**{name: getattr(settings, name) for name in names if self[name] is not None})
        return settings

    def in_effect(self, **values: Any) -> None:
        """Provenance states the values in effect, which a method or --params may have set in place of a default.

        They are fixed by the first output, so that all outputs of a command have one fingerprint.
        """
        if not self._described:
            self._in_effect |= values

    # Inputs

    def _role(self, spec: str) -> str:
        """The options that name the file."""
        given = {name: value if isinstance(value, tuple) else (value,) for name, value in self.context.params.items()}
        return ",".join(sorted(name for name, values in given.items() if spec in values))

    def source(self, spec: str, options: Mapping[str, str] | None = None, role: str = "") -> Source:
        path, own = split_options(spec)
        shared = {"taxon": ",".join(self["taxon"])} if self["taxon"] else {}
        source = Source(path, {**shared, **(options or {}), **own})
        self._stack.callback(source.close)
        self.staging.inputs.append(path)
        self.inputs.append(source)
        self._roles.append(role or self._role(spec))
        if self.executor.threads > 1:
            # Reading has serial stretches, which leave a thread free for this.
            self._checksums.submit(lambda: source.checksum)
        return source

    def open(self, path: str | Path, *kinds: str) -> store.Stored:
        stored = store.Stored.open(path, *kinds)
        self._stack.callback(stored.file.close)
        self.staging.inputs.append(stored.path)
        self.inputs.append(
            {
                "path": stored.path,
                "sha256": stored.provenance["fingerprint"],
                "content": stored.content,
                "provenance": stored.provenance,
            }
        )
        self._roles.append(self._role(stored.path))
        return stored

    def load(self, path: str | Path, *kinds: str) -> Any:
        return self.open(path, *kinds).value()

    def provenance_of(self, path: str) -> Provenance:
        """Of an artifact that has been opened."""
        return next(entry["provenance"] for entry in self.inputs if isinstance(entry, dict) and entry["path"] == path)

    @property
    def provenance(self) -> Provenance:
        if self.origin:
            return self.origin
        paths = {parameter.name for parameter in self.context.command.params if parameter.type is INPUT}
        self._described = True
        values = self.context.params | self._in_effect | self.part
        parameters = {name: value for name, value in values.items() if name not in _CIRCUMSTANCES | paths}
        inputs = [
            {"path": entry.path, "name": entry.name, "options": entry.options, "sha256": entry.checksum}
            if isinstance(entry, Source)
            else entry
            for entry in self.inputs
        ]
        inputs = [entry | {"role": role} for entry, role in zip(inputs, self._roles)]
        return describe(self.context.command.name or "", parameters, inputs)

    # Outputs

    def output(self, kind: str = "", folder: bool = False) -> Path:
        """The path after -o, checked before any work. A shard is one file, even of a command that makes a folder."""
        path = Path(self["output"])
        if self["shard"] and (path.is_dir() or self["output"].endswith(os.sep)):
            path /= "part-{}-of-{}.h5".format(*self["shard"])
        if self["shard"]:
            self.staging.check(path, store.PART)
        elif folder:
            command = self.origin["command"] if self.origin else self.context.command.name
            self.staging.record = OutputRecord(path, command or "")
            self.staging.check(self.staging.record.path)
        else:
            self.staging.check(path, kind)
        return path

    def save(self, path: Path, value: Any) -> Path:
        """Returns where the artifact can be read until the command ends."""
        with self.staging.path(path, store.kind_of(value)) as temporary:
            store.write(value, temporary, self.provenance)
        return temporary

    @contextmanager
    def text(self, path: str | Path | None) -> Iterator[IO[str]]:
        """With no path, standard output."""
        if path in (None, "-", "/dev/stdout"):
            yield sys.stdout
            sys.stdout.flush()
        else:
            with self.staging.path(path or "") as temporary, open(temporary, "w", encoding="utf-8") as file:
                yield file

    def table(self, path: str | Path | None, table: Any) -> None:
        self.tables(path, [table])

    def tables(self, path: str | Path | None, blocks: Iterable[Any]) -> None:
        with self.text(path) as file:
            write_tsv(file, blocks)

    def figure(self, path: Path, figure: Any) -> None:
        with self.staging.path(path) as temporary:
            figure.savefig(temporary, format="png", dpi=130)

    def record_provenance(self, folder: Path) -> None:
        with self.text(folder / "provenance.json") as file:
            json.dump(self.provenance, file, indent=1, default=str)

    def run(self, job: Job, target: Path, deliver: Callable[["Workspace", Path, Any], Any]) -> None:
        """The whole job, whose value goes to `deliver`, or the shard that was asked for."""
        if not self["shard"]:
            deliver(self, target, job.run(self.executor))
            return
        if is_finished(target, self["shard"], self.provenance):
            log.info("%s is already finished", target)
            target.touch()
            return
        with self.staging.path(target, store.PART) as temporary:
            write_part(
                temporary, job.assembler, job.results(self.executor, *self["shard"]), self["shard"], self.provenance
            )


def _executor(threads: int | None, memory: int | None, scheduler: str | None) -> Executor:
    budget = threads or granted_threads(), memory or granted_memory()
    if not scheduler:
        return Executor(*budget)
    from gopredict.compute.remote import DaskExecutor

    return DaskExecutor(*budget, scheduler)
