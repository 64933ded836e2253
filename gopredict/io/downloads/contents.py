"""Whether a download is whole and of its kind, and which release it says it is."""

import re
import zlib
from pathlib import Path

from xopen import xopen

_PROBE = 2**16
# What the start of each kind of file has.
_MARKS = {
    "obo": rb"format-version:",
    "gaf": rb"(?:^|\n)!\s*gaf-version|\tGO:\d{7}\t",
    "sequences": rb"^>",
    "edges": rb"^protein1[ \t]",
    "ids": rb"^#[^\n]*string",
    "index": rb"^[^\n<]*\t\d+\t",
}
_RELEASE = re.compile(rb"\n(?:data-version: *(?:releases/)?|! *(?:date-generated|Generated): *)([\d/.-]+)")


class Unusable(Exception):
    """A download that must not be kept."""


class Empty(Unusable):
    pass


def release_in(path: Path, kind: str) -> str:
    """It reads the whole file, so that a compressed one's own checksum is tested."""
    try:
        with xopen(path, "rb", threads=0) as file:
            head = tail = file.read(_PROBE)
            while block := file.read(2**20):
                tail = tail[-_PROBE:] + block
    except (OSError, EOFError, zlib.error) as error:
        raise Unusable(f"it is cut off or damaged ({error})") from None
    if not head.strip():
        raise Empty("it is empty")
    if not re.search(_MARKS[kind], head, re.I) or head.lstrip().startswith(b"<"):
        raise Unusable(
            f"it is an error page, or not the file that is expected: it starts {head[:60].decode('latin-1')!r}"
        )
    # A release of the ontology ends with its relations.
    if not tail.endswith(b"\n") or (kind == "obo" and b"[Typedef]" not in tail):
        raise Unusable("it is cut off")
    return match[1].decode() if (match := _RELEASE.search(head)) else ""
