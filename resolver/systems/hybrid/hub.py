"""Fetch an encoder from Hugging Face, and check that it is the one that was trained on."""

import hashlib
import logging
import os
from pathlib import Path
from typing import Any

from kg.support.errors import ModelError
from kg.support.files import replacing
from kg.support.paths import cache_dir
from kg.support.stamps import stamp

log = logging.getLogger("bridgegraph")
CONFIG, TOKENIZER, TENSORS = "config.json", "tokenizer.json", "model.safetensors"
FILES = (CONFIG, TOKENIZER, TENSORS)
# The commit of each encoder that holds the files of `DIGESTS`.
REVISIONS = {
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    "FacebookAI/roberta-large": "722cf37b1afa9454edce342e7895e588b6ff1d59",
    "FacebookAI/xlm-roberta-large": "c23d21b0620b635a76227c604d44e43a9f0ee389",
    "google-bert/bert-base-german-cased": "0b061b4f7ce140d10dce6b6bd8a77da8ec80931b",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
}
# The SHA-256 of each of `FILES`, as the bundled weights were trained on them.
DIGESTS = {
    "FacebookAI/roberta-base": (
        "ef0185e2aae6e06c5f105a285006952c340e20c7dbf43c86ec82601b13fc45e9",
        "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e",
        "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81",
    ),
    "FacebookAI/xlm-roberta-base": (
        "d66ed8cd4f2a93b358c245e50736fa389ed4f35c0bae7aad0b32abb20c62b579",
        "a898ea75433890f6610f4e470b8ebeb0c21dce5c8dd61f892eb09eb5919d2e2c",
        "6fd4797bc397c3b8b55d6bb5740366b57e6a3ce91c04c77f22aafc0c128e6feb",
    ),
    "FacebookAI/roberta-large": (
        "82ba49810e6441735e696033ac2512ee09da555507b2917ac3865b202d592cc3",
        "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e",
        "047c85f0b96269cd62e6f732644f067004eebd95af5b5d35965ae2528f13bf38",
    ),
    "FacebookAI/xlm-roberta-large": (
        "ec7c3a99c58a38ebb702a2297f1c4586944e841b5eb29d201ff87e0f9c9abe0e",
        "a898ea75433890f6610f4e470b8ebeb0c21dce5c8dd61f892eb09eb5919d2e2c",
        "2dfa19f172412917cab174da04b46e2134811b723666965fd0aabd97caa6e23b",
    ),
    "google-bert/bert-base-german-cased": (
        "a56bfcfb1096d41c2e3e748a0af8ab92877ea4750a055deaff13e7e0f563fb2c",
        "5f709ebb5a88adf9fccc25f05d7e9b41430a4ae8103017fa64fbf9030a415b90",
        "a89b4ca42f0a785b35a7c9da3044fdee3225424afb76a12c3c124de51a359c97",
    ),
    "sentence-transformers/all-MiniLM-L6-v2": (
        "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
        "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    ),
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
        "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    ),
}


def encoder_folder(name: str) -> Path:
    """A folder with the encoder's files: the one named, or Hugging Face's, fetched once."""
    if Path(name).is_dir():
        if missing := [file for file in FILES if not Path(name, file).is_file()]:
            raise ModelError(f"{name}: an encoder's folder needs {missing[0]}")
        return Path(name)
    try:
        folder = _cached(name) or _download(name)
    except Exception as error:  # the hub's errors and its HTTP client's share no base class
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise ModelError(
            f"Could not download the encoder {name}: {cause}. With a copy, use --encoder FOLDER."
        ) from error
    if wrong := _wrong_file(name, folder):
        raise ModelError(
            f"{wrong}: this is not the {name} that the judge was trained on. If it is damaged, "
            "delete it. If your mirror has another version, use --encoder FOLDER."
        )
    return folder


def encoder_stamp(name: str) -> str:
    """Changes with the files of a user's encoder folder. For a name on the hub it is empty."""
    return stamp(Path(name, file) for file in FILES) if Path(name).is_dir() else ""


def _hub() -> Any:
    """Hugging Face's client, with its telemetry off."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import huggingface_hub
    from huggingface_hub import constants

    # The variable is read at import, and the program may have imported the client before.
    constants.HF_HUB_DISABLE_TELEMETRY = True
    return huggingface_hub


def _cached(name: str) -> Path | None:
    if name in REVISIONS and (pinned := _snapshot(name, REVISIONS[name])):
        return pinned
    # Earlier releases fetched `main`, which may have been another commit with the same files.
    latest = _snapshot(name, "main")
    return latest if latest and not _wrong_file(name, latest) else None


def _snapshot(name: str, revision: str) -> Path | None:
    """The revision's folder in Hugging Face's cache, if it has all the files."""
    paths = [_hub().try_to_load_from_cache(name, file, revision=revision) for file in FILES]
    return Path(paths[0]).parent if all(isinstance(path, str) for path in paths) else None


def _download(name: str) -> Path:
    hub = _hub()
    from huggingface_hub.utils import HfHubHTTPError

    def size_at(revision: str) -> int:
        url = hub.hf_hub_url(name, TENSORS, revision=revision)
        return hub.get_hf_file_metadata(url).size or 0

    revision = REVISIONS.get(name, "main")
    try:
        size = size_at(revision)
    except HfHubHTTPError as error:
        if revision == "main" or error.response.status_code not in (403, 404):
            raise
        # Some mirrors keep only `main`. The digests tell whether its files will do.
        revision = "main"
        size = size_at(revision)
    log.warning("Downloading %s (%.0f MB) from Hugging Face, once", name, size / 1e6)
    paths = [hub.hf_hub_download(name, file, revision=revision) for file in FILES]
    return Path(paths[0]).parent


def _wrong_file(name: str, folder: Path) -> Path | None:
    for file, expected in zip(FILES, DIGESTS.get(name, ()), strict=False):
        if _digest(folder / file) != expected:
            return folder / file
    return None


def _digest(path: Path) -> str:
    """Remembered for as long as the file is unchanged, as the weights take seconds to read."""
    status = path.stat()
    key = repr((path.resolve(), status.st_size, status.st_mtime_ns))
    note = cache_dir("digests") / hashlib.sha256(key.encode()).hexdigest()[:24]
    if not note.exists():
        with path.open("rb") as file, replacing(note) as scratch:
            scratch.write_text(hashlib.file_digest(file, "sha256").hexdigest())
    return note.read_text()
