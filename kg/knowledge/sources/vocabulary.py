"""Make the word tables behind lemma keys: python -m kg.knowledge.sources.vocabulary LANG CORPUS...

The tables define the lemma keys, which stores and knowledge folders depend on. Remaking them
means remaking the knowledge too, and raising both format versions.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from kg import languages
from kg.knowledge.folder import write_table
from kg.knowledge.sources.build import nltk_corpora
from kg.knowledge.sources.patterns import over_corpus
from kg.knowledge.sources.tagging import TaggedLine
from kg.languages.lemmas import folded, language_folder
from kg.support.workers import cores


def count_forms(lines: Iterable[TaggedLine]) -> Counter[tuple[str, str]]:
    return Counter(
        (folded(word), tag)
        for words, tags in lines
        for word, tag in zip(words, tags, strict=True)
        if word.replace("-", "").isalpha()
    )


def main(language: str, *files: str) -> None:
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    paths = [Path(file) for file in files]
    for counts in over_corpus(count_forms, paths, languages.language(language).pipeline, cores()):
        for (form, tag), count in counts.items():
            forms[form][tag] += count
    maker = import_module(f"kg.languages.{language}.vocabulary")
    target = language_folder(language) / "vocabulary.tsv.xz"
    write_table(target, maker.COLUMNS, maker.rows(forms, lambda: nltk_corpora() / "wordnet"))


if __name__ == "__main__":
    main(*sys.argv[1:])
