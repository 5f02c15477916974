"""Fetch a data package from conda-forge into the user's cache, once."""

import asyncio
import logging
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock

from kg.support.errors import ModelError
from kg.support.files import replacing
from kg.support.paths import cache_dir

log = logging.getLogger("bridgegraph")
CHANNEL = "conda-forge"


def fetch(package: str, version: str, advice: str) -> Path:
    """The folder of the unpacked package. `advice` says how to do without the download."""
    folder = cache_dir("packages") / f"{package}-{version}".lower()
    if folder.exists():
        return folder
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            with replacing(folder) as scratch:
                try:
                    _run(_download(package, version, scratch))
                except Exception as error:  # rattler's errors share no base class
                    cause = str(error).strip().splitlines()[0]
                    raise ModelError(f"Could not download {package}: {cause}. {advice}") from error
    return folder


def _run(work: Coroutine[None, None, None]) -> None:
    """`asyncio.run`, which a thread refuses if it has a loop already, as Jupyter's does."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        asyncio.run(work)
    else:
        with ThreadPoolExecutor(1) as pool:
            pool.submit(asyncio.run, work).result()


async def _download(package: str, version: str, target: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    gateway = Gateway(cache_dir=cache_dir("repodata"))
    # Data packages are the same on every platform, but some are filed under Linux only.
    found = await gateway.query(
        [CHANNEL], ["noarch", "linux-64"], [f"{package}=={version}"], recursive=False
    )
    records = [record for group in found for record in group]
    if not records:
        raise LookupError(f"{CHANNEL} has no version {version} of it")
    record = max(records, key=lambda record: record.build_number)
    megabytes = (record.size or 0) / 1e6
    log.warning(
        "Downloading %s (%.0f MB) from %s to %s", package, megabytes, CHANNEL, target.parent
    )
    await download_and_extract(Client(), record.url, target, record.sha256)
