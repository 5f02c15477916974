"""The features of Tables 4 to 6 in Hou et al. (2014). docs/systems.md lists those left out."""

import math
from collections import Counter
from collections.abc import Iterator

from resolver.analysis.document import Analysis, Markable
from resolver.systems.words import WordKnowledge

Features = dict[str, float]

_CONTENT = {"NOUN", "PROPN", "ADJ", "VERB"}
_SPATIAL_TEMPORAL = set(
    "next last previous following final early late local nearby upper lower inner outer".split()
)
_GENERAL_QUANTIFIERS = set("all any each every many most no".split())
_CHANGE_VERBS = set("rise fall increase decrease drop decline grow climb gain jump slip".split())


def named(**values: str | float) -> Features:
    """Binary and numeric features keep their name; a nominal one gets a name for each value."""
    return dict(
        (f"{name}={value}", 1.0) if isinstance(value, str) else (name, float(value))
        for name, value in values.items()
        if value
    )


class DocumentFeatures:
    def __init__(self, analysis: Analysis, known: WordKnowledge) -> None:
        self.markables, self.known = analysis.markables, known
        self.tokens = analysis.document.tokens or ()
        self.sentences = len(analysis.document.sentences)
        self.most_mentions = max((m.mentions for m in self.markables), default=1)
        self.previous: dict[int, Markable] = {
            m.next_mention: m for m in self.markables if m.next_mention >= 0
        }
        self.reach: dict[str, list[int]] = {}
        for m in self.markables:
            self.reach.setdefault(m.term, [m.sentence, m.sentence])[1] = m.sentence
        self.anaphors = list(self._anaphor_features())

    def _class(self, m: Markable) -> str:
        lists = sorted(self.known.lists(m.lemma) & {"relative", "role"})
        return m.entity or (lists[0] if lists else self.known.categories.get(m.lemma, "other"))

    def _anaphor_features(self) -> Iterator[Features]:
        """Table 4 and the first part of Table 6, for each markable."""
        strings: Counter[str] = Counter()
        first_use: dict[str, int] = {}
        for at, token in enumerate(self.tokens):
            first_use.setdefault(token.lemma.lower(), at)
        # A sentence that picks up nothing by a pronoun or a repeated head.
        coherent = {m.sentence for m in self.markables if m.repeated or m.form == "pronoun"}
        conditional = {t.head for t in self.tokens if t.form.lower() == "if"}
        for m in self.markables:
            words = self.tokens[m.first_word : m.last_word + 1]
            lists, modifier_lists = self.known.lists(m.lemma), self.known.lists(*m.modifiers)
            modifiers = {modifier.partition(":")[2] for modifier in m.modifiers}
            earlier = self.markables[m.position - 1] if m.position else None
            content = [t.lemma.lower() for t in words if t.pos in _CONTENT]
            yield named(
                full_previous_mention=strings[m.text.lower()] > 0,
                full_previous_mention_time=str(min(strings[m.text.lower()], 2)),
                partial_previous_mention=m.repeated,
                content_word_previous_mention=any(first_use[w] < m.first_word for w in content),
                determiner=m.determiner,
                np_type=m.form,
                np_length=min(len(words), 10) / 10,
                grammatical_role=m.role,
                np_number=m.number,
                comparative_marker="comparative_marker" in modifier_lists,
                coherence_gap=m.sentence not in coherent,
                sentence_first_mention=earlier is None or earlier.sentence != m.sentence,
                document_first_mention=earlier is None,
                relational_noun=bool(lists & {"relative", "role"}),
                inquirer_role_noun="inquirer_role" in lists,
                building_part="building_part" in lists,
                set_element=m.role == "subject"
                and m.form in ("number", "indefinite_pronoun", "percentage"),
                spatial_temporal=bool(modifiers & _SPATIAL_TEMPORAL),
                year=m.head.isdecimal() and len(m.head) == 4,
                modified_by_country=bool(modifier_lists & {"country", "country_adjective"}),
                in_if_clause=m.clause in conditional,
                verb_tag=self.tokens[m.clause].tag if m.clause >= 0 else "",
                general_quantifier=bool(modifiers & _GENERAL_QUANTIFIERS),
                head=m.lemma,
                has_child_np=m.embeds,
                depends_on_change_verb=m.verb in _CHANGE_VERBS,
                modified_by_noun=m.has_noun,
                modified_by_adjective=m.has_adjective,
                gpe_job_title="job_title" in lists,
                argument_taking=self.known.ratios.get(m.lemma, 0) > 0.5,
                anaphor_class=self._class(m),
            ) | {f"unigram={token.form.lower()}": 1.0 for token in words[:10]}
            strings[m.text.lower()] += 1

    def pair(self, a: Markable, c: Markable, strongest: float) -> Features:
        """Table 5 and the rest of Table 6. `strongest` is the anaphor's best connectivity."""
        forward = self.known.related.get((a.lemma, c.lemma), {})
        backward = self.known.related.get((c.lemma, a.lemma), {})
        steps = [d.get(kind) for d in (forward, backward) for kind in ("synonym", "hypernym")]
        first, last = self.reach[c.term]
        before = self.previous.get(c.position)
        return named(
            preposition_pattern=self.known.connected.get((a.lemma, c.lemma), 0) / (strongest or 1),
            wordnet_part_of=bool({"part", "member", "substance"} & set(forward)),
            semantic_class=self._class(c),
            semantic_classes=f"{self._class(a)}>{self._class(c)}",
            document_span=(last - first + 1) / self.sentences,
            utterance_distance=str(min(a.sentence - c.sentence, 3)),
            local_first_mention=before is None or c.sentence - before.sentence > 5,
            global_first_mention=before is None,
            same_head=a.lemma == c.lemma,
            word_overlap=c.lemma in a.arguments,
            co_argument=a.clause == c.clause and (a.role, c.role) == ("object", "subject"),
            wordnet_distance=max((1 / (1 + d) for d in steps if d is not None), default=0),
            full_mention_time=c.mentions / self.most_mentions,
            word_distance=math.log1p(max(a.first_word - c.last_word, 0)) / 5,
        )
