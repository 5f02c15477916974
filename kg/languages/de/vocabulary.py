"""Make the rows of vocabulary.tsv.xz from the tags that each form has in a corpus."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from kg.languages.lemmas import folded

COLUMNS = ("form", "lemma", "kind", "frequency")
MIN_COUNT = 5


def rows(
    forms: dict[str, Counter[str]], _wordnet: Callable[[], Path]
) -> Iterator[tuple[str, str, str, int]]:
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
