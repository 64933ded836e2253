"""The one error type for faults that a user can mend."""

from collections.abc import Iterable
from itertools import islice


class UserError(Exception):
    """A fault in the input or the request. The message names the cause and, where there is one, the remedy."""


class NamesDoNotFit(UserError):
    """Two inputs name their genes in different ways."""


def examples(items: Iterable[object], count: int = 4) -> str:
    """The first few items, for a message."""
    shown = [str(item)[:60] for item in islice(items, count + 1)]
    return ", ".join(shown[:count]) + (", ..." if len(shown) > count else "")
