"""The command line. A command's module declares its options, and imports the library only when it runs."""

import ctypes
import gc
import os
import shlex
import signal
import sys
from importlib import import_module
from types import FrameType

import click

import gopredict
from gopredict.cli.declare import with_flags
from gopredict.errors import UserError

COMMANDS = (
    *("fetch", "run", "query", "reference", "search", "embed"),
    *("annotations", "build-networks", "labelbias", "combine", "solve", "rerank", "train-ranker"),
    *("export", "report", "split", "evaluate", "compare", "tune", "ads", "merge", "info"),
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return import_module(f"gopredict.cli.{name.replace('-', '_')}").command if name in COMMANDS else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["command_line"] = shlex.join(["gopredict", *args])
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        """The one place where a user's mistake becomes a message."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            _drop_unwritten_output()
            raise SystemExit(128 + signal.SIGPIPE) from None
        except KeyboardInterrupt:
            _stop(signal.SIGINT, None)
            raise
        except UserError as error:
            raise click.ClickException(with_flags(str(error))) from None
        except MemoryError:
            raise click.ClickException("out of memory: ask for more, or use fewer --threads") from None
        except OSError as error:
            _drop_unwritten_output()
            raise click.ClickException(f"{error.filename or 'input or output'}: {error.strerror or error}") from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(gopredict.__version__, prog_name="gopredict")
def main() -> None:
    """Predict gene function from networks and Gene Ontology annotations.

    `run` does the whole job. The commands from `annotations` to `solve` are its stages.

    \b
    Examples:
      gopredict fetch yeast -o data/ && gopredict run --manifest data/ --report -o out/
      gopredict run --obo go.obo --gaf genes.gaf.gz --edges ppi.tsv --aspect BP -o out/
    """


def _drop_unwritten_output() -> None:
    """Python would try again to write it at exit, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class _Stopped(SystemExit):
    """Unwinds like any exit, so that temporary files are removed."""


def _stop(number: int, frame: FrameType | None) -> None:
    signal.signal(number, signal.SIG_IGN)
    os.write(2, f"Stopped by {signal.Signals(number).name}; no unfinished output was kept.\n".encode())
    raise _Stopped(128 + number)


def _reuse_freed_memory() -> None:
    """glibc gives each freed panel back to the kernel, and faulting it in again costs a fifth of a solve."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        trim_threshold, top_pad, mmap_threshold = -1, -2, -3
        for setting, mebibytes in ((trim_threshold, 128), (top_pad, 16), (mmap_threshold, 32)):
            mallopt(setting, mebibytes << 20)


def launch() -> None:
    """The program's entry point."""
    # Work units have one thread each. Left alone, BLAS would start one for every CPU that it sees.
    os.environ.update(OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", OMP_NUM_THREADS="1")
    # With an allocator of its own, Arrow would keep what it frees from NumPy.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Imports make millions of lasting objects, which the collector would scan again and again.
    gc.set_threshold(1_000_000)
    _reuse_freed_memory()
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _stop)
    try:
        main(prog_name="gopredict")
    finally:
        # What is still alive need not be collected on the way out, which would take 0.1 s.
        gc.freeze()
