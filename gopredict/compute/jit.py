"""The decorators of compiled functions."""

import logging
import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
from numba.core import event
from numba.core.caching import FunctionCache

from gopredict.errors import UserError

log = logging.getLogger(__name__)

if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
    raise UserError("NUMBA_DISABLE_JIT is set, but gopredict's kernels run only when compiled: unset it")


class _OptionalCache(FunctionCache):
    """A full disk or quota costs the next run a compilation, and this one nothing."""

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except OSError as error:
            log.debug("compiled code is not kept: %s", error)
            # numba writes the index first, which may now point at code from an older source.
            with suppress(OSError):
                os.unlink(self._cache_file._index_path)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, release the GIL, and keep the result on disk where a folder allows it."""
    compiled: Any = numba.njit(function, nogil=True, error_model="numpy")
    try:
        compiled._cache = _OptionalCache(function)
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
