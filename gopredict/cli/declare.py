"""Turn a typed function into a command.

A parameter of the function gets the option of its name or, if its type is a dataclass, the options named as that
class's fields. `read`, `write` and `executor` get the command's inputs, outputs and budget, and `typed` the options
that the user set.
"""

import logging
import os
import re
from annotationlib import Format, get_annotations
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import wraps
from typing import Any

import click
from click.core import ParameterSource

import gopredict as gp
from gopredict.cli import options
from gopredict.cli.values import INPUT
from gopredict.errors import NamesDoNotFit, UserError
from gopredict.evidence.kinds import SOURCE_KINDS
from gopredict.io.readers.specs import InputFile

# These say where and how fast a command runs, not what it computes.
_CIRCUMSTANCES = {"threads", "memory", "quiet", "output", "shard", "scheduler", "dropped", "export_negatives"}
_FLAGS = {"aspects": "aspect", "terms": "term"}
Function = Callable[..., None]


def declare(name: str, *decorators: options.Decorator) -> Callable[[Function], click.Command]:
    """The function's docstring is the help. Its outputs appear together, and only if it returns."""

    def build(function: Function) -> click.Command:
        @wraps(function)
        def callback(**given: Any) -> None:
            logger = logging.getLogger("gopredict")
            logger.handlers = [_Lines()]
            # It would speak up about a binary file, just before our own message does.
            logging.getLogger("bs4").setLevel(logging.ERROR)
            logger.setLevel(logging.WARNING if given["quiet"] else logging.INFO)
            _call(function, given, click.get_current_context())

        return click.command(name)(options.group(*decorators, options.resources)(callback))

    return build


def with_flags(message: str) -> str:
    """The library speaks of `parameter=value`, and the command line of --option value."""
    return re.sub(
        r"`([a-z_]+)=([^`]*)`", lambda m: f"--{_FLAGS.get(m[1], m[1]).replace('_', '-')} {m[2]}".strip(), message
    )


class _Lines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(
            ("Warning: " if record.levelno >= logging.WARNING else "") + with_flags(record.getMessage()), err=True
        )


def parameters(function: Function) -> dict[str, Any]:
    """With their types, some of which only the type checker imports."""
    return {
        name: kind for name, kind in get_annotations(function, format=Format.FORWARDREF).items() if name != "return"
    }


def _call(function: Function, given: dict[str, Any], context: click.Context) -> None:
    from gopredict.cli.reading import Reader
    from gopredict.compute.executor import executor_for
    from gopredict.io.artifacts.provenance import History
    from gopredict.io.outputs import Outputs
    from gopredict.io.tsv import tsv_text

    executor, history = (
        executor_for(given["threads"], given["memory"], given.get("scheduler")),
        History(context.info_name or "", command_line=context.meta.get("command_line", "")),
    )
    typed = {
        name: value for name, value in given.items() if context.get_parameter_source(name) != ParameterSource.DEFAULT
    }
    # The taxon of `export` is one to write, and chooses no rows.
    taxa = given["taxon"] if isinstance(given.get("taxon"), tuple) else ()
    with Outputs(history) as write, Reader(write, executor, taxa) as read:
        write.inputs += context.meta.get("inputs", [])
        if given.get("params"):
            typed = read.tuned_parameters(given["params"]) | typed
        if given.get("terms_file"):
            typed["terms"] = (*given["terms"], *read.text(gp.read_names, given["terms_file"], spaces_separate=False))
        for module in {name.partition(":")[0] for name in given.get("metrics", ()) if ":" in name}:
            # A shard is not finished if the user's own metric has changed since.
            if os.path.isfile(path := module.replace(".", os.sep) + ".py"):
                read.source(InputFile(path, "metrics"))
        files = {parameter.name for parameter in context.command.params if parameter.type is INPUT}
        given |= {name: value for name, value in typed.items() if name in given}
        history.parameters = {name: value for name, value in given.items() if name not in _CIRCUMSTANCES | files}
        listed = [file for manifest in given.get("manifest", ()) for file in read.manifest(manifest)]
        sources = [file for kind in SOURCE_KINDS for file in given.get(kind, ())]
        sources += [file for file in listed if file.role in SOURCE_KINDS]
        given |= _from_manifests(listed, given, context.info_name == "reference")
        given |= {"read": read, "write": write, "executor": executor, "typed": typed, "sources": sources}
        try:
            function(**{name: _argument(name, kind, given) for name, kind in parameters(function).items()})
        except NamesDoNotFit as error:
            if len(history.inputs) > 1 and all("provenance" in entry for entry in history.inputs):
                raise UserError(
                    f"{' and '.join(entry['path'] for entry in history.inputs)} do not fit: {error}"
                ) from None
            raise
        if given.get("dropped"):
            write.text(given["dropped"], tsv_text(read.dropped_rows()))


def _from_manifests(listed: list[InputFile], given: dict[str, Any], many_species: bool) -> dict[str, Any]:
    """The options that are no source. Where only one file makes sense, that of the command line wins."""
    found: dict[str, Any] = {}
    for kind in ({file.role for file in listed} - SOURCE_KINDS.keys()) & given.keys():
        files = tuple(file for file in listed if file.role == kind)
        if kind in ("ids", "embeddings") or (many_species and kind != "obo"):
            found[kind] = (*given[kind], *files)
        elif len(files) > 1 and not given[kind]:
            raise UserError(f"the manifest lists {len(files)} files of the kind {kind}: is it one for `reference`?")
        else:
            found[kind] = given[kind] or (files if isinstance(given[kind], tuple) else files[0])
    return found


def _argument(name: str, kind: Any, given: dict[str, Any]) -> Any:
    if kind is InputFile or not (isinstance(kind, type) and is_dataclass(kind)):
        return given[name]
    return kind(**{spec.name: given[spec.name] for spec in fields(kind) if given.get(spec.name) not in (None, ())})
