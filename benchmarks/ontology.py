"""What a large ontology costs: python benchmarks/ontology.py TEXTS

TEXTS is a folder of English text files. The ontology is invented: 100,000 concepts in Turtle, each
a kind and a part of another. Their labels are one to three rare nouns, so that some phrases match.
"""

import random
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from kg.knowledge.senses import words_under
from kg.languages.noun_types import is_common_noun

BIN = Path(sys.executable).parent
CONCEPTS = 100_000
PREFIXES = """@prefix ex: <http://example.org/> . @prefix dct: <http://purl.org/dc/terms/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""


def write_ontology(path: Path) -> None:
    chance = random.Random(0)
    things = sorted(word for word in words_under("artifact.n.01", "en") or () if word.isalpha())
    rare = [word for word in things if not is_common_noun("en", word)]
    # Like a real one, it also has some everyday words.
    labels = [*chance.sample(things, 3_000)]
    while len(labels) < CONCEPTS:
        labels.append(" ".join(chance.sample(rare, chance.choice([2, 3]))))
    lines = (
        f'ex:c{at} rdfs:label "{label}" ; rdfs:subClassOf ex:c{at // 8} ; '
        f"dct:isPartOf ex:c{chance.randrange(1 + at // 4)} .\n"
        for at, label in enumerate(labels)
    )
    path.write_text(PREFIXES + "".join(lines))


def seconds(program: str, *arguments: object) -> float:
    """Processor time of the whole process."""

    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    subprocess.run([BIN / program, *map(str, arguments)], check=True, capture_output=True)
    return used() - before


def main(texts: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        plain, loaded, ontology = (Path(name, file) for file in ("a.lbug", "b.lbug", "large.ttl"))
        write_ontology(ontology)
        seconds("kg", "load", "--lang", "en", "--db", plain)
        shutil.copy(plain, loaded)
        print(f"kg load: {seconds('kg', 'load', ontology, '--db', loaded):.0f} s", flush=True)
        without, with_it = (
            seconds("resolve", texts, "--format", "jsonl", "--db", db) for db in (plain, loaded)
        )
        print(
            f"resolve: {without:.1f} s without, {with_it:.1f} s with it ({with_it / without:.2f} x)"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
