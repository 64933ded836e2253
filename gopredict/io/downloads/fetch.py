"""The fetch stage: a folder with an organism's files, and a manifest of them."""

import csv
import logging
import re
import shutil
from collections.abc import Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from gopredict.errors import UserError
from gopredict.io.artifacts.store import FilePath
from gopredict.io.downloads.catalogue import REFERENCE, Catalogue, Wanted
from gopredict.io.downloads.contents import Unusable, release_in
from gopredict.io.downloads.transfer import Absent, Download, Downloader, Failed, checksum
from gopredict.io.readers.lists import MANIFEST_NAME
from gopredict.io.staging import Staging
from gopredict.io.tsv import tsv_text

log = logging.getLogger(__name__)
_COLUMNS = ("kind", "path", "name", "channels", "address", "release", "licence", "sha256", "fetched")
_WHAT = {"gaf": "annotations", "sequences": "proteins", "edges": "STRING links", "ids": "STRING aliases"}
Row = dict[str, str]


def fetch(
    organism: str | int,
    folder: FilePath,
    date: int = 0,
    update: bool = False,
    addresses: FilePath | None = None,
    cache: FilePath | None = None,
) -> dict[str, list[Path]]:
    """Get an organism's ontology, annotations, proteome and STRING network, and write `manifest.tsv` beside them.

    In a folder that has its manifest, the same bytes are kept or restored, and nothing is asked of the network if
    they are there or in the cache.

    Args:
        organism: A common or Latin name, an NCBI taxon id, or `reference` for the species of a reference.
        folder: Where the files go.
        date: That of a release of the Gene Ontology, as YYYYMMDD. STRING is then left out.
        update: Whether to replace the folder's files with today's.
        addresses: A TOML file of changes to the addresses.
        cache: By default `GOPREDICT_CACHE`, or else the user's cache folder.

    Returns:
        The files of each kind: `obo`, `gaf`, `sequences`, `edges` and `ids`.
    """
    wanted, downloader = Catalogue(addresses).files_of(str(organism), date), Downloader(cache)
    manifest = (folder := Path(folder)) / MANIFEST_NAME
    recorded = _recorded(manifest, wanted)
    with Staging() as staging:
        staging.check(manifest)
        if recorded and not update:
            rows = recorded
            sources = [_restored(row, folder, downloader) for row in rows]
        else:
            found = [pair for one in wanted if (pair := _fetched(one, folder, downloader, update))]
            rows, sources = _usable([row for row, _ in found], str(organism)), [source for _, source in found]
        for row, source in zip(rows, sources):
            if source != folder / row["path"]:
                with staging.path(folder / row["path"]) as temporary:
                    shutil.copyfile(source, temporary)
        if rows != recorded:
            with staging.path(manifest) as temporary:
                temporary.write_text(
                    "".join(tsv_text([{key: [row.get(key, "") for row in rows] for key in _COLUMNS}])), "utf-8"
                )
    for row in rows:
        log.info("%s: %s", folder / row["path"], ", ".join(filter(None, [row["release"], row["licence"]])))
    return {
        kind: [folder / row["path"] for row in rows if row["kind"] == kind]
        for kind in dict.fromkeys(row["kind"] for row in rows)
    }


def _recorded(manifest: Path, wanted: list[Wanted]) -> list[Row]:
    """The rows of the same download's earlier manifest. Any other manifest is not ours to replace."""
    if not manifest.exists():
        return []
    with open(manifest, encoding="utf-8-sig", errors="replace") as file:
        rows = list(csv.DictReader(file, delimiter="\t", restval=""))
    names, required = {one.name for one in wanted}, {one.name for one in wanted if not one.optional}
    whole = all(row.keys() == set(_COLUMNS) and re.fullmatch("[0-9a-f]{64}", row["sha256"]) for row in rows)
    if not (whole and required <= {row["path"] for row in rows} <= names):
        raise UserError(f"{manifest} is of another download, or has been added to: choose another folder")
    return rows


def _restored(row: Row, folder: Path, downloader: Downloader) -> Path:
    """Where the recorded bytes are."""
    path = folder / row["path"]
    if path.is_file() and checksum(path) == row["sha256"]:
        return path
    if path.exists():
        raise UserError(f"{path} has changed since it was fetched: move it away, and it will be restored")
    if not downloader.cached(row["sha256"]):
        try:
            downloader.get(row["address"], row["kind"], anew=True)
        except Failed as error:
            raise _by_hand(row["address"], path, error) from None
    if cached := downloader.cached(row["sha256"]):
        return cached
    raise UserError(
        f"{row['address']} is no longer the file of {row['fetched']}: copy {path} from where it was first fetched, or "
        "take today's files with `update=`"
    )


def _fetched(wanted: Wanted, folder: Path, downloader: Downloader, update: bool) -> tuple[Row, Path] | None:
    """A row of the manifest, and where its file is."""
    path, address = folder / wanted.name, wanted.addresses[0]
    if path.exists() and not update:
        log.info("%s is there already, and is taken as fetched by hand", path)
        try:
            today = datetime.now(UTC).date().isoformat()
            return _row(wanted, Download(address, checksum(path), release_in(path, wanted.kind), today)), path
        except Unusable as error:
            raise UserError(f"{path} cannot be used, since {error}: remove it, or fetch it again") from None
    absence = Absent("the server has no file for this taxon")
    try:
        for address in _listed(wanted, downloader, update) if wanted.index_taxon else wanted.addresses:
            try:
                download = downloader.get(address, wanted.kind, update)
                return _row(wanted, download), downloader.cache / "files" / download.sha256
            except Absent as error:
                absence = error
    except Failed as error:
        raise _by_hand(address, path, error) from None
    if not wanted.optional:
        dated = ". GO's archive lists the dates of its releases" * bool(
            wanted.release and wanted.kind in ("obo", "gaf")
        )
        raise _by_hand(address, path, f"{absence}{dated}")
    log.warning("the provider has no %s for this taxon", _WHAT[wanted.kind])
    return None


def _listed(wanted: Wanted, downloader: Downloader, update: bool) -> list[str]:
    index = downloader.cache / "files" / downloader.get(wanted.addresses[0], "index", update).sha256
    rows = (line.split("\t") for line in index.read_text("utf-8", "replace").splitlines())
    names = [row[2].strip() for row in rows if len(row) > 2 and row[1] == str(wanted.index_taxon)]
    return [f"{wanted.addresses[0].rpartition('/')[0]}/{quote(name)}" for name in names]


def _row(wanted: Wanted, download: Download) -> Row:
    # A proxy's or a mirror's password is no part of the record.
    row = asdict(download) | {"address": re.sub(r"//[^/@]*@", "//", download.address, count=1)}
    row |= {
        "kind": wanted.kind,
        "path": wanted.name,
        "licence": wanted.licence,
        "release": wanted.release or download.release,
    }
    return row | ({"name": "string", "channels": "all"} if wanted.kind == "edges" else {"name": "", "channels": ""})


def _usable(rows: list[Row], organism: str) -> list[Row]:
    if not {"gaf", "sequences"} & {row["kind"] for row in rows}:
        raise UserError(f"the providers have neither annotations nor proteins of taxon {organism}: try a strain's id")
    return rows


def _by_hand(address: str, path: Path, cause: object) -> UserError:
    return UserError(f"cannot fetch {address}: {cause}. Fetch it by hand, save it as {path}, and run this again")


def addresses_of(organism: str | int, date: int = 0, addresses: FilePath | None = None) -> list[str]:
    """What `fetch` would ask for first. With no organism, the addresses of all that it knows, and of one other taxon.

    Args:
        organism: As for `fetch`.
        date: The same.
        addresses: The same.
    """
    catalogue = Catalogue(addresses)
    names = [str(organism)] if organism else [*catalogue.entries["organisms"], REFERENCE, *["7165"] * (not date)]
    return list(dict.fromkeys(one.addresses[0] for name in names for one in catalogue.files_of(name, date)))


def answers_of(addresses: list[str]) -> Iterator[tuple[str, str]]:
    """Each address, with `ok` or what is wrong. No file is read beyond its headers."""
    downloader = Downloader()
    for address in addresses:
        try:
            with downloader.opened(address) as response:
                yield address, "it is a web page" if "html" in response.headers.get("Content-Type", "") else "ok"
        except Failed as error:
            yield address, str(error)
