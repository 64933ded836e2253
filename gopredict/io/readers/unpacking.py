"""From a file's bytes to its text: archives, compression, workbooks and encodings.

The libraries are imported on use, since commands that read no text import this module too.
"""

import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

from gopredict.errors import examples

MAX_WORKBOOK_MIB = 1024
_HEAD = 16 * 2**20
# Gives the part of a name that the user chose, or nothing.
Member = Callable[[], str | None]


class Unreadable(ValueError):
    """The cause, as a clause about the file."""


@contextmanager
def unpacked(path: str, member: Member) -> Iterator[IO[bytes]]:
    from xopen import xopen

    with ExitStack() as stack:
        # Opened by its descriptor, a file has no suffix that could belie its content.
        raw: Any = stack.enter_context(open(stack.enter_context(open(path, "rb")).fileno(), "rb", closefd=False))
        if raw.peek(4).startswith(b"PK\x03\x04"):
            archive = zipfile.ZipFile(raw)
            files = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX")]
            raw = archive.open(_chosen(files, member, "the archive holds"))
        yield stack.enter_context(xopen(raw, "rb", threads=0))


def encoding_of(stream: IO[bytes]) -> str:
    from bs4 import UnicodeDammit

    head = stream.read(_HEAD)
    # The sample must not end inside a character.
    while head[-1:] >= b"\x80" and len(head) < _HEAD + 1000 and (more := stream.read(2)):
        head += more
    # A byte order mark decides, or else the first of these that fits. Statistical guessers misread short UTF-8 files.
    return UnicodeDammit(head, user_encodings=["utf-8", "cp1252"]).original_encoding or "utf-8"


def is_workbook(path: str) -> bool:
    with open(path, "rb") as raw:
        magic = raw.read(4)
    if magic != b"PK\x03\x04":
        return magic == b"\xd0\xcf\x11\xe0"
    with zipfile.ZipFile(path) as archive:
        if {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}.isdisjoint(archive.namelist()):
            return False
        if sum(entry.file_size for entry in archive.infolist()) > MAX_WORKBOOK_MIB << 20:
            raise Unreadable(f"unpacks to more than {MAX_WORKBOOK_MIB:,} MiB, the limit for a workbook: save it as TSV")
    return True


def sheet_text(path: str, member: Member) -> str:
    """A workbook's one sheet with content, or the chosen one, with tabs between its cells."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with open(path, "rb") as raw:
            book = CalamineWorkbook.from_filelike(raw)
        every = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names}
    except CalamineError as error:
        raise Unreadable(f"the workbook cannot be opened ({error})") from None
    sheets = {name: sheet for name, sheet in every.items() if sheet.height}
    rows = sheets[_chosen(list(sheets), member, "the workbook has the sheets")].to_python(False) if sheets else []
    return "".join("\t".join(map(_cell_text, row)).rstrip("\t") + "\n" for row in rows)


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return re.sub(r"[\t\r\n]+", " ", str(value))


def _chosen(names: list[str], member: Member, holds: str) -> str:
    wanted = member() or ""
    chosen = [wanted] if wanted in names else [name for name in names if wanted in name]
    if len(chosen) != 1:
        raise Unreadable(f"{holds} {examples(names)}: choose one with FILE:member=PART_OF_ITS_NAME")
    return chosen[0]
