"""Make one language's knowledge from the sources that the user names."""

import logging
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from kg import languages
from kg.knowledge.concepts.formats import refuse_concepts
from kg.knowledge.folder import (
    LEXICON_NAME,
    TABLES,
    Knowledge,
    Lexicon,
    bundled,
    check_target,
    read_knowledge,
    read_word_list,
    write_knowledge,
)
from kg.knowledge.sources import keywords, lexicons, ratios
from kg.knowledge.sources.corpus import Corpus, add_corpus, counted_lists, use_only_corpus
from kg.knowledge.sources.germanet import germanet_lexicons
from kg.knowledge.sources.inquirer import inquirer_lexicons
from kg.knowledge.sources.patterns import count_corpus
from kg.knowledge.sources.wordnet import SOURCE as WORDNET
from kg.knowledge.sources.wordnet import WordNet
from kg.languages.lemmas import whole_lemma
from kg.outputs import Protected
from kg.support.downloads import fetch
from kg.support.errors import InputError
from kg.support.paths import PathLike, Paths, as_list
from kg.support.workers import cores

log = logging.getLogger("bridgegraph")


@dataclass(frozen=True, kw_only=True)
class Sources:
    language: str
    corpora: Sequence[Path]
    political_corpora: Sequence[Path]
    nltk_data: bool
    wordnet: Path | None
    nombank: Path | None
    treebank: Path | None
    inquirer: Path | None
    translations: Path | None
    germanet: Path | None
    germanet_roots: Mapping[str, Sequence[str]]
    word_lists: Mapping[str, Path]
    prepositions: str | None
    min_count: int
    model: str
    jobs: int
    scheduler: str | None

    def fits(self, resource: str) -> bool:
        return resource in languages.language(self.language).resources


def nltk_corpora() -> Path:
    advice = "Name your own copies with --wordnet, --nombank and --treebank."
    return fetch("nltk_data", "2022.05.27", advice) / "lib" / "nltk_data" / "corpora"


def build_knowledge(
    folder: PathLike,
    *,
    language: str = languages.DEFAULT,
    corpora: Paths = (),
    political_corpora: Paths = (),
    nltk_data: bool = False,
    wordnet: PathLike | None = None,
    nombank: PathLike | None = None,
    treebank: PathLike | None = None,
    inquirer: PathLike | None = None,
    translations: PathLike | None = None,
    germanet: PathLike | None = None,
    germanet_roots: Mapping[str, Sequence[str]] | None = None,
    word_lists: Mapping[str, PathLike] | None = None,
    prepositions: str | None = None,
    min_count: int = 2,
    from_scratch: bool = False,
    model: PathLike | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> dict[str, Any]:
    """Write a knowledge folder and return its manifest. The arguments are those of `kg build`."""

    def optional(path: PathLike | None) -> Path | None:
        return Path(path) if path else None

    pipeline = languages.language(language).pipeline
    if prepositions not in (None, "top3", "all"):
        raise InputError("The prepositions must be top3 or all.")
    sources = Sources(
        language=language,
        corpora=_corpus_files(corpora),
        political_corpora=_corpus_files(political_corpora),
        nltk_data=nltk_data,
        wordnet=optional(wordnet),
        nombank=optional(nombank),
        treebank=optional(treebank),
        inquirer=optional(inquirer),
        translations=optional(translations),
        germanet=optional(germanet),
        germanet_roots=germanet_roots or {},
        word_lists={name: Path(path) for name, path in (word_lists or {}).items()},
        prepositions=prepositions,
        min_count=min_count,
        model=os.fspath(model or pipeline),
        jobs=jobs or cores(),
        scheduler=scheduler,
    )
    _check(sources)
    check_target(Path(folder))
    inputs = [*sources.corpora, *sources.political_corpora, *sources.word_lists.values()]
    resources = (wordnet, nombank, treebank, inquirer, translations, germanet, model)
    Protected(None, [*inputs, *resources]).check_folder(Path(folder))
    is_new = from_scratch or not bundled(language).exists()
    knowledge = Knowledge(language) if is_new else read_knowledge(bundled(language))
    knowledge.lexicons |= lexicons.closed_lists(language)
    # All that is quick to read comes first, so that a wrong path does not cost an hour's counting.
    _add_wordnet(knowledge, sources)
    chosen = _chosen_lexicons(sources)
    knowledge.lexicons |= chosen
    _add_nombank(knowledge, sources)
    if sources.corpora:
        corpus = _count(knowledge, sources)
        if is_new:
            _start_from_corpus(knowledge, corpus, sources)
        else:
            add_corpus(knowledge, corpus, fixed_lists=chosen)
    for name, examples in lexicons.closed_lists(language, "examples").items():
        knowledge.lexicons[name] = _with(knowledge.lexicons.get(name), examples)
    knowledge.lexicons |= chosen
    write_knowledge(knowledge, Path(folder))
    if is_new:
        _warn_of_empty_tables(knowledge, Path(folder))
    return knowledge.manifest()


def _corpus_files(paths: Paths) -> list[Path]:
    files = []
    for path in map(Path, as_list(paths)):
        inside = sorted(p for p in path.rglob("[!.]*") if p.is_file()) if path.is_dir() else [path]
        if not inside or not inside[0].exists():
            raise InputError(f"{path}: no such file, or an empty folder")
        files += inside
    return files


def _check(sources: Sources) -> None:
    for code in languages.LANGUAGES:
        # WordNet serves any language that has translations of it.
        for name in set(languages.language(code).resources) - {"wordnet"}:
            if getattr(sources, name) and not sources.fits(name):
                raise InputError(f"--{name} is a source for --lang {code}")
    for name, given, needed, present in (
        ("nombank", sources.nombank, "--treebank", sources.treebank or sources.nltk_data),
        ("treebank", sources.treebank, "--nombank", sources.nombank or sources.nltk_data),
        ("translations", sources.translations, "--wordnet", sources.wordnet or sources.nltk_data),
        ("political-corpus", sources.political_corpora, "a CORPUS", sources.corpora),
        ("root", sources.germanet_roots, "--germanet", sources.germanet),
        ("prepositions", sources.prepositions, "a CORPUS", sources.corpora),
    ):
        if given and not present:
            raise InputError(f"--{name} needs {needed} too")
    if not sources.fits("wordnet") and sources.wordnet and not sources.translations:
        raise InputError(f"--wordnet needs --translations too, for --lang {sources.language}")
    for name in (*sources.word_lists, *sources.germanet_roots):
        if not LEXICON_NAME.fullmatch(name):
            raise InputError(f"{name!r} cannot name a list: use a-z, digits and underscores")
    for path in (*sources.corpora, *sources.political_corpora, *sources.word_lists.values()):
        refuse_concepts(path)


def _with(lexicon: Lexicon | None, more: Lexicon) -> Lexicon:
    if lexicon is None or more.source in lexicon.source:
        return lexicon or more
    return Lexicon(f"{lexicon.source}; and {more.source}", lexicon.words | more.words)


def _chosen_lexicons(sources: Sources) -> dict[str, Lexicon]:
    """The lists from the user's own resources, which win over any other of the same name."""
    chosen: dict[str, Lexicon] = {}
    if sources.inquirer:
        chosen |= inquirer_lexicons(sources.inquirer)
    if sources.germanet:
        default_roots = languages.language(sources.language).list_hints.germanet_roots
        chosen |= germanet_lexicons(sources.germanet, default_roots, sources.germanet_roots)
    chosen |= {name: read_word_list(path) for name, path in sources.word_lists.items()}
    # An entry stays as written too, for it may be a name or an adjective.
    for name, lexicon in chosen.items():
        lemmas = {whole_lemma(sources.language, word) for word in lexicon.words}
        chosen[name] = Lexicon(lexicon.source, lexicon.words | lemmas)
    return chosen


def _add_wordnet(knowledge: Knowledge, sources: Sources) -> None:
    if not (sources.wordnet or sources.nltk_data):
        return
    if not sources.fits("wordnet") and not sources.translations:
        return
    net = WordNet(sources.wordnet or nltk_corpora() / "wordnet")
    if sources.translations:
        german = lexicons.Translations(sources.translations)
        _renew_lists(knowledge, lexicons.german_lexicons(net, german))
        senses = german.senses(net)
        knowledge.categories = lexicons.categories(net, senses)
        knowledge.relations = [r for r in lexicons.word_edges(net, senses) if r.distance <= 2]
        source = lexicons.WIKTIONARY
    else:
        _renew_lists(knowledge, lexicons.english_lexicons(net))
        knowledge.categories = lexicons.categories(net, lexicons.english_senses(net, 1))
        # Edges join only nouns that SemCor attests, in their two commonest senses.
        senses = {w: s for w, s in lexicons.english_senses(net, 2).items() if net.attested[w]}
        knowledge.relations = lexicons.word_edges(net, senses) + lexicons.attributes(net, senses)
        source = WORDNET
    knowledge.provenance["categories"] = {"source": source}
    knowledge.provenance["relations"] = {"source": source}


def _renew_lists(knowledge: Knowledge, from_wordnet: Mapping[str, Lexicon]) -> None:
    """A bundled list that is partly counted keeps its words, as no WordNet gives them back."""
    for name, lexicon in from_wordnet.items():
        earlier = knowledge.lexicons.get(name)
        if earlier and keywords.COUNTED in earlier.source:
            lexicon = Lexicon(earlier.source, earlier.words | lexicon.words)
        knowledge.lexicons[name] = lexicon


def _add_nombank(knowledge: Knowledge, sources: Sources) -> None:
    origin = knowledge.provenance.setdefault("ratios", {})
    annotated = [row for row in knowledge.ratios if row.source == "nombank"]
    estimated = [row for row in knowledge.ratios if row.source != "nombank"]
    if sources.fits("nombank") and (sources.nombank or sources.nltk_data):
        annotated = ratios.nombank_ratios(
            sources.nombank or nltk_corpora() / "nombank.1.0",
            sources.treebank or nltk_corpora() / "treebank" / "combined",
            None if sources.treebank else nltk_corpora() / "conll2000",
        )
        text = "the Penn Treebank" if sources.treebank else "NLTK's part of the Wall Street Journal"
        origin["nombank"] = f"NomBank 1.0 (Meyers et al. 2004) over {text}"
        replaced = {row.lemma for row in annotated}
        estimated = [row for row in estimated if row.lemma not in replaced]
    knowledge.ratios = annotated + estimated


def _start_from_corpus(knowledge: Knowledge, corpus: Corpus, sources: Sources) -> None:
    use_only_corpus(knowledge, corpus)
    # These lists are half WordNet's, so they are made only together with that half.
    if sources.translations or (sources.fits("wordnet") and (sources.wordnet or sources.nltk_data)):
        for name, lexicon in counted_lists(knowledge, corpus.counts).items():
            knowledge.lexicons[name] = _with(knowledge.lexicons.get(name), lexicon)


def _warn_of_empty_tables(knowledge: Knowledge, folder: Path) -> None:
    if empty := [name for name in TABLES if not getattr(knowledge, name)]:
        log.warning(
            "%s: your sources yield no %s. Once it is loaded, rules that need them find nothing.",
            folder,
            ", ".join(empty),
        )


def _count(knowledge: Knowledge, sources: Sources) -> Corpus:
    countries = frozenset(
        word
        for name, lexicon in knowledge.lexicons.items()
        if name in ("country", "country_adjective")
        for word in lexicon.words
    )
    count = partial(
        count_corpus,
        sources.language,
        countries,
        model=sources.model,
        jobs=sources.jobs,
        scheduler=sources.scheduler,
    )
    counts = count(sources.corpora)
    if not counts.nouns:
        raise InputError(f"{sources.corpora[0]}: no nouns found in the corpus")
    language = languages.language(sources.language)
    political = None
    if sources.political_corpora:
        political_counts = count(sources.political_corpora)
        # A small corpus has no 500 typical nouns, and must not fill a bundled list with others.
        min_keyness = keywords.SIGNIFICANT if "political" in knowledge.lexicons else 0
        political = keywords.political_nouns(
            political_counts, counts, language.list_hints, min_keyness
        )
        counts.add(political_counts)
    return Corpus(
        files=[path.name for path in (*sources.corpora, *sources.political_corpora)],
        tagger=Path(sources.model).name,
        prepositions=sources.prepositions or language.counted_prepositions,
        min_count=sources.min_count,
        counts=counts,
        political=political,
    )
