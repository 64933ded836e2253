"""The decorators of compiled functions."""

import logging
from collections.abc import Callable
from typing import Any

import numba
from numba.core import event

log = logging.getLogger(__name__)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, release the GIL, and keep the result on disk where a folder allows it."""
    compiled = numba.njit(function, nogil=True, error_model="numpy")
    try:
        compiled.enable_caching()
    except RuntimeError:
        log.debug("no writable folder for compiled code; set NUMBA_CACHE_DIR to keep it")
    return compiled


def inlined(function: Callable[..., Any]) -> Any:
    """A part of kernels that is too short to pay for a call."""
    return numba.njit(function, inline="always", error_model="numpy")


class _CompileNotice(event.Listener):
    """Explains the pause of a first run."""

    told = False

    def on_start(self, event: Any) -> None:
        if not self.told:
            self.told = True
            log.info("compiling for this processor: a few seconds, on the first run only")

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
