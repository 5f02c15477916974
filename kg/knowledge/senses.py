"""WordNet's hierarchy of nouns, as it is bundled for word lists that name a sense."""

import lzma
from functools import cache
from pathlib import Path

# A row for each synset: its words with their sense numbers, the rows below it, its German words.
SENSES = Path(__file__).parent / "data" / "senses.tsv.xz"


@cache
def _rows() -> list[list[str]]:
    return [line.split("\t") for line in lzma.decompress(SENSES.read_bytes()).decode().splitlines()]


def words_under(sense: str, language: str) -> set[str] | None:
    """Of a sense such as `vehicle.n.01`, and of all its kinds. None if there is no such sense."""
    word, _, number = sense.rsplit(".", 2)
    rows, wanted = _rows(), f"{word.replace('_', ' ')}:{int(number)}"
    found = [at for at, row in enumerate(rows) if wanted in row[0] and wanted in row[0].split("|")]
    for at in found:
        found += [at + int(step) for step in rows[at][1].split()]
    cells = (rows[at][{"en": 0, "de": 2}.get(language, 3) :][:1] for at in found)
    words = {word.partition(":")[0] for cell in cells for word in "".join(cell).split("|") if word}
    return words if found else None
