"""Write the bundled hierarchy of senses: python -m kg.knowledge.sources.senses TRANSLATIONS"""

import lzma
import sys
from collections import defaultdict
from pathlib import Path

from kg.knowledge.senses import SENSES
from kg.knowledge.sources.build import nltk_corpora
from kg.knowledge.sources.lexicons import Translations
from kg.knowledge.sources.wordnet import HYPONYM, WordNet


def main(translations: str) -> None:
    net, german = WordNet(nltk_corpora() / "wordnet"), defaultdict(list)
    for word, offsets in Translations(Path(translations)).senses(net).items():
        for offset in offsets:
            german[offset].append(word)
    places, lines = {offset: at for at, offset in enumerate(net.nouns)}, []
    for offset, synset in net.nouns.items():
        words = dict.fromkeys(word.lower() for word in synset.words)
        numbered = (f"{word}:{net.senses[word].index(offset) + 1}" for word in words)
        # As distances, which compress well.
        below = (str(places[other] - places[offset]) for other in synset.targets(HYPONYM))
        lines.append(
            f"{'|'.join(numbered)}\t{' '.join(below)}\t{'|'.join(sorted(german[offset]))}\n"
        )
    SENSES.write_bytes(lzma.compress("".join(lines).encode()))


if __name__ == "__main__":
    main(*sys.argv[1:])
