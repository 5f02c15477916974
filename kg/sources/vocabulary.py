"""Make the word tables behind `kg.lemmas`: python -m kg.sources.vocabulary en|de CORPUS...

The tables define the lemma keys, which stores and knowledge folders depend on. Remaking them
means remaking the knowledge too, and raising both format versions.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from kg.knowledge import write_table
from kg.lemmas import VOCABULARY, english_singular, folded
from kg.pipelines import DEFAULT_PIPELINES
from kg.sources.build import nltk_corpora
from kg.sources.patterns import over_corpus
from kg.sources.tagging import TaggedLine
from kg.workers import cores

MIN_COUNT = 5
Tags = dict[str, Counter[str]]


def count_forms(lines: Iterable[TaggedLine]) -> Counter[tuple[str, str]]:
    return Counter(
        (folded(word), tag)
        for words, tags in lines
        for word, tag in zip(words, tags, strict=True)
        if word.replace("-", "").isalpha()
    )


def english_exceptions(forms: Tags, irregular: dict[str, str]) -> Iterator[tuple[str, str]]:
    """The nouns for which `english_singular` is wrong: news, children, movies, Leeds."""

    def as_singular(word: str) -> int:
        return forms[word]["NN"] + forms[word]["NNP"] if word in forms else 0

    for form, tags in forms.items():
        plural = tags["NNS"] + tags["NNPS"]
        if plural + as_singular(form) < MIN_COUNT:
            continue
        lemma = form
        # A capital letter makes the tagger take many plurals for names.
        if plural > tags["NN"] + tags["NNP"] / 5:
            endings = (("s", ""), ("es", ""), ("ies", "y"), ("men", "man"))
            stems = [form.removesuffix(a) + b for a, b in endings if form.endswith(a)]
            stems += [irregular[form]] if form in irregular else []
            best = max(stems, key=lambda s: (forms.get(s, Counter())["NN"], len(s)), default=form)
            lemma = best if as_singular(best) > plural / 100 else form
        if lemma != english_singular(form):
            yield form, lemma


def german_words(forms: Tags) -> Iterator[tuple[str, str, str, int]]:
    """Each noun and name with its lemma, and the other words that can open a compound."""
    from simplemma import lemmatize

    nouns: dict[str, tuple[str, str]] = {}
    stems: Counter[str] = Counter()
    for form, tags in forms.items():
        nominal = tags["NN"] + tags["NE"]
        if nominal >= max(MIN_COUNT, tags.total() / 100):
            kind = "name" if tags["NE"] > tags["NN"] else "noun"
            lemma = folded(lemmatize(form.capitalize(), lang="de"))
            if kind == "name":  # names inflect only for the genitive
                bare = forms.get(form.removesuffix("s"), Counter())
                lemma = form[:-1] if form.endswith("s") and bare["NE"] > 2 * nominal else form
            nouns[form] = lemma if lemma in forms else form, kind
        stems[form] += tags["ADJD"] + tags["ADV"]
        if form.endswith("en"):
            stems[form[:-2]] += tags["VVINF"] + tags["ADJA"]
    # Nouns made from adjectives have two dictionary forms, Abgeordnete and Abgeordneter.
    adjectival = {
        lemma
        for form, (lemma, _) in nouns.items()
        if lemma.endswith("er") and form == lemma[:-1] + "n"
    }
    frequency: Counter[str] = Counter()
    for form, (lemma, kind) in nouns.items():
        nouns[form] = lemma[:-1] if lemma in adjectival else lemma, kind
        frequency[nouns[form][0]] += forms[form]["NN"] + forms[form]["NE"]
    for form, (lemma, kind) in nouns.items():
        yield form, "" if lemma == form else lemma, kind, frequency[lemma]
    for stem, count in stems.items():
        if count >= 4 * MIN_COUNT and stem not in nouns and len(stem) >= 3:
            yield stem, "", "stem", count


def main(language: str, *files: str) -> None:
    forms: Tags = defaultdict(Counter)
    paths = [Path(file) for file in files]
    for counts in over_corpus(count_forms, paths, DEFAULT_PIPELINES[language], cores()):
        for (form, tag), count in counts.items():
            forms[form][tag] += count
    target = VOCABULARY / f"{language}.tsv.xz"
    if language == "de":
        write_table(target, ("form", "lemma", "kind", "frequency"), german_words(forms))
    else:
        lines = (nltk_corpora() / "wordnet" / "noun.exc").read_text().splitlines()
        irregular = {line.split()[0]: line.split()[1] for line in lines}
        write_table(target, ("form", "lemma"), english_exceptions(forms, irregular))


if __name__ == "__main__":
    main(*sys.argv[1:])
