"""The files under HDF5. Going through a Python file shields HDF5 from what it cannot survive, and it then takes no
lock, which NFS and Lustre may refuse."""

import io
import os
import struct
from pathlib import Path
from typing import Any

_HEAP = b"GCOL\x01\0\0\0"
_HEAP_OBJECT = struct.Struct("<H6xQ")


class CheckedInput(io.FileIO):
    """HDF5 keeps text in heaps that have no checksum, and loops for ever over one in which an object has no size."""

    def readinto(self, buffer: Any) -> int:
        start, count = self.tell(), super().readinto(buffer)
        head = bytes(memoryview(buffer)[:16])
        if head.startswith(_HEAP):
            size = min(int.from_bytes(head[8:], "little"), os.fstat(self.fileno()).st_size)
            heap, place = os.pread(self.fileno(), size, start), len(head)
            while place + _HEAP_OBJECT.size <= len(heap):
                number, length = _HEAP_OBJECT.unpack_from(heap, place)
                # Object 0 is the free space, whose length counts its header.
                step = _HEAP_OBJECT.size + (length + 7 & ~7) if number else length
                if not 0 < step <= len(heap) - place:
                    raise OSError("a block of text is broken")
                place += step
        return count


class PatientOutput(io.FileIO):
    """HDF5 crashes if a write fails, or if it cannot read back what it wrote. So it never learns of a failure:
    what the disk refused is kept in memory, until the writer next calls `raise_failure`."""

    def __init__(self, path: Path, mode: str) -> None:
        super().__init__(path, mode)
        self._failure: OSError | None = None
        self._refused: list[tuple[int, bytes]] = []

    def raise_failure(self) -> None:
        if self._failure:
            raise self._failure

    def write(self, data: Any) -> int:
        left = memoryview(data).cast("B")
        size = len(left)
        try:
            while left and not self._failure:
                left = left[super().write(left) :]
        except OSError as error:
            self._failure = error
        if left:
            self._refused.append((self.tell(), bytes(left)))
        return size

    def readinto(self, buffer: Any) -> int:
        view, start = memoryview(buffer).cast("B"), self.tell()
        count = super().readinto(view)
        view[count:] = bytes(len(view) - count)
        for offset, data in self._refused:
            first, last = max(start, offset), min(start + len(view), offset + len(data))
            if first < last:
                view[first - start : last - start] = data[first - offset : last - offset]
        return len(view)

    def truncate(self, size: int | None = None) -> int:
        try:
            return 0 if self._failure else super().truncate(size)
        except OSError as error:
            self._failure = error
            return 0
