"""Fetch an encoder from Hugging Face, and check that it is the one that was trained on."""

import hashlib
import logging
from pathlib import Path

from kg.support.errors import ModelError
from kg.support.files import replacing
from kg.support.paths import cache_dir

log = logging.getLogger("bridgegraph")
FILES = ("config.json", "tokenizer.json", "model.safetensors")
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
    import huggingface_hub as hub

    try:
        paths = [hub.try_to_load_from_cache(name, file) for file in FILES]
        if not all(isinstance(path, str) for path in paths):
            size = hub.get_hf_file_metadata(hub.hf_hub_url(name, FILES[-1])).size or 0
            log.warning("Downloading %s (%.0f MB) from Hugging Face, once", name, size / 1e6)
            paths = [hub.hf_hub_download(name, file) for file in FILES]
    except Exception as error:  # the hub's errors and its HTTP client's share no base class
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise ModelError(
            f"Could not download the encoder {name}: {cause}. With a copy, use --encoder FOLDER."
        ) from error
    folder = Path(str(paths[0])).parent
    for file, expected in zip(FILES, DIGESTS.get(name, ()), strict=False):
        if _digest(folder / file) != expected:
            raise ModelError(
                f"{folder / file}: this is not the {name} that the judge was trained on. If it is "
                "damaged, delete it. If the hub's has changed, upgrade or use --encoder FOLDER."
            )
    return folder


def _digest(path: Path) -> str:
    """Remembered for as long as the file is unchanged, as the weights take seconds to read."""
    status = path.stat()
    key = repr((path.resolve(), status.st_size, status.st_mtime_ns))
    note = cache_dir("digests") / hashlib.sha256(key.encode()).hexdigest()[:24]
    if not note.exists():
        with path.open("rb") as file, replacing(note) as scratch:
            scratch.write_text(hashlib.file_digest(file, "sha256").hexdigest())
    return note.read_text()
