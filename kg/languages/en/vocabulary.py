"""Make the rows of vocabulary.tsv.xz from the tags that each form has in a corpus."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from kg.languages.en.lemmas import regular_singular

COLUMNS = ("form", "lemma")
MIN_COUNT = 5


def rows(forms: dict[str, Counter[str]], wordnet: Callable[[], Path]) -> Iterator[tuple[str, str]]:
    """The nouns for which `regular_singular` is wrong: news, children, movies, Leeds."""
    lines = (wordnet() / "noun.exc").read_text().splitlines()
    irregular = {line.split()[0]: line.split()[1] for line in lines}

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
        if lemma != regular_singular(form):
            yield form, lemma
