"""Turn a corrected file into the decisions that lead from what is stored to what it says."""

import re
from unicodedata import normalize

from kg.rules.files import RELATIONS
from kg.support.errors import InputError
from resolver.analysis.document import Extent, Offsets
from resolver.formats.record import NOT_BRIDGING, PARTIAL, Gold, relation_of
from resolver.review.applying import Reviewed
from resolver.review.deciding import Desk
from resolver.review.decisions import ADD, REJECT, in_force


def take_back(desk: Desk, gold: Gold, is_partial: bool) -> None:
    """A link that the file lacks is rejected, unless the file is partial. Nothing is said twice."""
    places = _places(gold, desk.document.text)

    def span(extent: Extent) -> Offsets:
        return Offsets(places[extent.first].start, places[extent.stop - 1].end)

    if gold.coreferent:
        _entities(desk, {span(m): span(first) for m, first in gold.entities().items()})
    desk.look(in_force(desk.log, desk.annotator))
    view = Reviewed(desk.base, in_force(desk.log, desk.annotator))
    phrases, linked = view.phrases, set()
    for anaphor, antecedents in sorted(gold.antecedents.items()):
        if not antecedents:
            continue
        position = phrases.same_head(phrases.at(span(anaphor)))
        linked.add(position)
        subtype = gold.subtypes.get(anaphor) or ""
        relation = subtype if subtype in RELATIONS else relation_of(subtype)
        opinion = view.poll.opinions.get(position, {}).get(desk.annotator)
        said = opinion and opinion.link
        if not (
            said
            and view.are_one(phrases.of(said, "antecedent"), phrases.at(span(antecedents[0])))
            and relation in (None, said.relation)
        ):
            ends = desk.phrases.at(span(anaphor)), desk.phrases.at(span(antecedents[0]))
            if desk.view.groups.has_merged(*ends):
                desk.split(span(anaphor))
                desk.view.groups.split(ends[0])
            desk.link(ADD, span(anaphor), span(antecedents[0]), relation)
    marked = (m for m, features in gold.features.items() if features.get("infstat") == NOT_BRIDGING)
    wrong = {phrases.same_head(phrases.at(span(mention))) for mention in marked}
    if not is_partial and gold.review != PARTIAL:
        wrong |= {phrases.same_head(link.anaphor) for link in view.outcome.chosen}
    for position in sorted(wrong - linked):
        opinion = view.poll.opinions.get(position, {}).get(desk.annotator)
        if not (opinion and opinion.is_no_anaphor):
            desk.phrases.at(phrases.original[position])
            desk.link(REJECT, phrases.original[position], None)


def _entities(desk: Desk, firsts: dict[Offsets, Offsets]) -> None:
    """`firsts` has, for each mention of the file, the first of its entity."""
    view = Reviewed(desk.base, in_force(desk.log, desk.annotator))
    for entity in view.outcome.entities:
        spans = [view.phrases.markables[position].offsets for position in entity.mentions]
        known = [span for span in spans if span in firsts]
        for span in known[1:]:
            if firsts[span] != firsts[known[0]]:
                desk.split(span)
    view = Reviewed(desk.base, in_force(desk.log, desk.annotator))
    for mention, first in sorted(firsts.items()):
        ends = view.phrases.at(first), view.phrases.at(mention)
        if not view.are_one(*ends):
            desk.merge(first, mention)
            view.groups.merge(*ends)


def _places(gold: Gold, text: str) -> list[Offsets]:
    """Where each word of the file is in the stored text. Only spaces and marks may differ."""
    places: list[Offsets] = []
    done, previous = 0, None
    for token in gold.document.tokens or ():
        if token.offsets == previous:  # the words of a contraction share their letters
            places.append(places[-1])
            continue
        word, previous = gold.document.text[token.start : token.end], token.offsets
        occurrences = (text.find(form, done) for form in (word, normalize("NFD", word)))
        start = min((at for at in occurrences if at >= 0), default=-1)
        if start < 0 or any(map(str.isalpha, re.sub(r"\]\(\S*\)", "", text[done:start]))):
            raise InputError(
                f"{gold.document.source}: its text is not that of the stored document, from the "
                f"word {word!r} on"
            )
        done = start + len(word if text.startswith(word, start) else normalize("NFD", word))
        places.append(Offsets(start, done))
    return places
