"""Turn a function of a Workspace into a command."""

import logging
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from gopredict.cli import options

if TYPE_CHECKING:
    from gopredict.cli.workspace import Workspace


def declare(name: str, *decorators: options.Decorator) -> Callable[[Callable[["Workspace"], None]], click.Command]:
    """The function's docstring is the help. Its outputs appear together, and only if it returns."""

    def build(function: Callable[["Workspace"], None]) -> click.Command:
        def callback(**given: Any) -> None:
            from gopredict.cli.workspace import Workspace

            _log_to_stderr(given["quiet"])
            with Workspace(click.get_current_context()) as workspace:
                function(workspace)

        return click.command(name, help=function.__doc__)(options.group(*decorators, options.resources)(callback))

    return build


class _Lines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(("Warning: " if record.levelno >= logging.WARNING else "") + record.getMessage(), err=True)


def _log_to_stderr(quiet: bool) -> None:
    log = logging.getLogger("gopredict")
    log.handlers = [_Lines()]
    log.setLevel(logging.WARNING if quiet else logging.INFO)
