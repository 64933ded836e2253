"""One file from its provider, through a cache."""

import hashlib
import json
import logging
import os
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import UTC, date, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any

import requests
from platformdirs import user_cache_path
from requests.adapters import HTTPAdapter, Retry

import gopredict
from gopredict.compute.executor import with_progress
from gopredict.io.artifacts.store import FilePath
from gopredict.io.downloads.contents import Empty, Unusable, release_in
from gopredict.io.staging import Staging

log = logging.getLogger(__name__)
_TRIES, _SECONDS_TO_BACK_OFF, _LONGEST_WAIT = 4, 2.0, 120
_SECONDS_TO_CONNECT, _SECONDS_OF_SILENCE = 15, 120
_DAYS_FRESH, _MIB, _MOST_MIB = 7, 2**20, 16 * 2**10


class Failed(Exception):
    pass


class Absent(Failed):
    """The provider has no such file."""


@dataclass(frozen=True)
class Download:
    address: str
    sha256: str
    release: str
    fetched: str


def checksum(path: Path) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class _Patient(Retry):
    def get_retry_after(self, response: Any) -> float | None:
        return min(super().get_retry_after(response) or 0, _LONGEST_WAIT)


class Downloader:
    """Proxies come from the usual variables. The cache has files by checksum, and a note for each address."""

    def __init__(self, cache: FilePath | None = None) -> None:
        self.cache = Path(cache or os.environ.get("GOPREDICT_CACHE") or user_cache_path("gopredict"))
        self.session = requests.Session()
        self.session.headers["User-Agent"] = f"gopredict/{gopredict.__version__}"
        retry = _Patient(
            _TRIES - 1,
            status_forcelist=(429, 500, 502, 503, 504),
            backoff_factor=_SECONDS_TO_BACK_OFF,
            raise_on_status=False,
        )
        for scheme in ("http://", "https://"):
            self.session.mount(scheme, HTTPAdapter(max_retries=retry))

    def cached(self, sha256: str) -> Path | None:
        path = self.cache / "files" / sha256
        return path if path.is_file() and checksum(path) == sha256 else None

    def get(self, address: str, kind: str, anew: bool = False) -> Download:
        """A copy of the last few days will do and, where the provider cannot be reached, any copy."""
        note, earlier = self.cache / "addresses" / hashlib.sha256(address.encode()).hexdigest(), None
        with suppress(OSError, ValueError, TypeError):
            earlier = None if anew else Download(**json.loads(note.read_text()))
        earlier = earlier if earlier and self.cached(earlier.sha256) else None
        if earlier and (datetime.now(UTC).date() - date.fromisoformat(earlier.fetched)).days < _DAYS_FRESH:
            return earlier
        try:
            found = self._with_retries(address, kind)
        except Failed as error:
            if not earlier or isinstance(error, Absent):
                raise
            log.warning("%s: %s, so the copy of %s is used", address, error, earlier.fetched)
            return earlier
        with Staging() as staging, staging.path(note) as temporary:
            temporary.write_text(json.dumps(asdict(found)))
        return found

    def opened(self, address: str) -> requests.Response:
        """The response before its body has been read."""
        try:
            response = self.session.get(address, stream=True, timeout=(_SECONDS_TO_CONNECT, _SECONDS_OF_SILENCE))
        except requests.RequestException as error:
            raise Failed(f"no answer ({type(error).__name__})") from None
        if response.status_code != 200:
            response.close()
            # Amazon's stores answer 403 for a file that is not there.
            absent = response.status_code in (404, 410) or (
                response.status_code == 403 and "AmazonS3" in response.headers.get("Server", "")
            )
            raise (Absent if absent else Failed)(f"the server answered {response.status_code} {response.reason}")
        return response

    def _with_retries(self, address: str, kind: str) -> Download:
        """The session tries again until an answer begins, and this until it is whole."""
        for attempt in range(_TRIES):
            time.sleep(attempt * _SECONDS_TO_BACK_OFF)
            try:
                return self._transferred(address, kind)
            except Empty:
                raise Absent("the server has nothing there") from None
            except Unusable as error:
                cause = str(error)
        raise Failed(cause)

    def _transferred(self, address: str, kind: str) -> Download:
        log.info("fetching %s", address)
        with self.opened(address) as response, Staging() as staging:
            with staging.path(self.cache / "files" / "download") as temporary, open(temporary, "wb") as file:
                size = response.headers.get("Content-Length", "")
                blocks = with_progress(
                    response.iter_content(_MIB), -(-int(size) // _MIB) if size.isdecimal() else 0, kind, "MiB"
                )
                try:
                    for block in blocks:
                        file.write(block)
                        if file.tell() > _MOST_MIB * _MIB:
                            raise Failed(f"it has more than {_MOST_MIB:,} MiB, the limit for a download")
                except requests.RequestException:
                    raise Unusable("the transfer broke off") from None
            release, sha256 = release_in(temporary, kind) or _stated_release(response), checksum(temporary)
            staging.rename(temporary, sha256)
        return Download(address, sha256, release, datetime.now(UTC).date().isoformat())


def _stated_release(response: requests.Response) -> str:
    with suppress(ValueError, KeyError):
        return (
            response.headers.get("X-UniProt-Release")
            or f"{parsedate_to_datetime(response.headers['Last-Modified']):%Y-%m-%d}"
        )
    return ""
