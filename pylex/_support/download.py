"""The two places from which NLTK's data can be downloaded."""

import asyncio
import errno
import hashlib
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPException
from pathlib import Path
from typing import Any, Final
from xml.etree.ElementTree import ParseError

from tqdm import tqdm

CHANNEL = "conda-forge"
_PACKAGE = "nltk_data ==2022.05.27"
_PLATFORM: Final = "linux-64"  # The package is only data, so one build serves every platform.
_DATA = "lib/nltk_data/"
_BAR: dict[str, Any] = {"disable": None, "leave": False}


class DownloadError(Exception):
    """A source cannot be reached, or sent something other than it promised."""


def from_nltk_index(package: str, target: Path) -> None:
    """Download one of NLTK's packages into `target`. Raises DownloadError."""
    from nltk.downloader import Downloader, ErrorMessage, ProgressMessage

    with tqdm(desc=f"Downloading {package}", total=100, unit="%", delay=0.5, **_BAR) as bar:
        try:
            for message in Downloader().incr_download(package, str(target), extract=False):
                if isinstance(message, ErrorMessage):
                    raise DownloadError(message.message)
                if isinstance(message, ProgressMessage):
                    bar.update(int(message.progress) - bar.n)
        # NLTK reports a failed connection, but not a reply that is cut short or is no index.
        except (HTTPException, ParseError, LookupError, TypeError, ValueError) as error:
            raise DownloadError(f"its reply is malformed: {error}") from error


def from_conda_forge(places: Sequence[str], target: Path) -> None:
    """Keep the given places of conda-forge's `nltk_data` in `target`, zipped as NLTK zips them.

    Raises DownloadError, or OSError if `target` cannot be written.
    """
    with tempfile.TemporaryDirectory(dir=target) as scratch:
        archive = Path(scratch, "nltk_data.tar.bz2")
        _wait(_fetch(archive))
        _extract(archive, places, target)


def _wait(work: Coroutine[Any, Any, None]) -> None:
    # asyncio.run would fail in a notebook, whose own event loop has the main thread.
    with closing(asyncio.new_event_loop()) as loop, ThreadPoolExecutor(1) as thread:
        task = loop.create_task(work)
        try:
            thread.submit(loop.run_until_complete, task).result()
        finally:
            loop.call_soon_threadsafe(task.cancel)  # So that Ctrl-C ends a stalled transfer.


async def _fetch(archive: Path) -> None:
    from rattler import Client, Gateway
    from rattler.exceptions import GatewayError
    from rattler.package_streaming import download_to_writer

    client = Client.default_client()
    try:
        found = await Gateway(archive.parent, client=client).query(
            [CHANNEL], [_PLATFORM], [_PACKAGE], recursive=False
        )
    except GatewayError as error:
        raise DownloadError(str(error).splitlines()[0]) from error
    record = next((record for records in found for record in records), None)
    if record is None:
        raise DownloadError(f"it has no {_PACKAGE}")
    size = record.size or 0
    if shutil.disk_usage(archive.parent).free < size:
        raise OSError(errno.ENOSPC, f"the download needs {size // 10**6} MB for a while")
    with (
        archive.open("wb") as file,
        tqdm.wrapattr(file, "write", total=size, desc="Downloading nltk_data", **_BAR) as writer,
    ):
        try:
            await download_to_writer(client, record.url, writer)
        except RuntimeError as error:
            raise DownloadError(str(error).splitlines()[0]) from error
    with archive.open("rb") as written:
        if hashlib.file_digest(written, "sha256").digest() != record.sha256:
            raise DownloadError("the package arrived damaged")


def _extract(archive: Path, places: Sequence[str], target: Path) -> None:
    # The archive holds 3.6 GB, which this reads several times faster than the bz2 module.
    import indexed_bzip2

    size = archive.stat().st_size
    wanted = tuple(f"{_DATA}{place}/" for place in places)
    with (
        indexed_bzip2.open(str(archive), parallelization=0) as stream,
        tarfile.open(fileobj=stream, mode="r:") as tar,
        tqdm(desc="Unpacking", total=size, unit="B", unit_scale=True, **_BAR) as bar,
    ):
        for member in tar:
            bar.update(stream.tell_compressed() // 8 - bar.n)
            if f"{member.name}/".startswith(wanted) and (content := tar.extractfile(member)):
                kind, inside = member.name.removeprefix(_DATA).split("/", 1)
                (target / kind).mkdir(exist_ok=True)
                with zipfile.ZipFile(target / kind / f"{inside.split('/')[0]}.zip", "a") as kept:
                    kept.writestr(inside, content.read(), zipfile.ZIP_DEFLATED, compresslevel=1)
