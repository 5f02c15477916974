"""What people confirmed, as gold annotation in the shape that the writers take."""

from dataclasses import replace

from resolver.analysis.document import Extent
from resolver.analysis.entities import Chain, chain
from resolver.formats.record import COMPLETE, NOT_BRIDGING, PARTIAL, Gold, Record
from resolver.results import Outcome
from resolver.review.applying import Reviewed


def as_gold(view: Reviewed) -> tuple[Record, Outcome]:
    """Confirmed links, merges and rejected anaphors. Nothing that only the system said."""
    outcome, markables, poll = view.outcome, view.phrases.markables, view.poll
    opinions = {a: poll.counting(a) for a in poll.opinions if not poll.is_disputed(a)}
    links = [view.confirmed(anaphor) for anaphor, opinion in opinions.items() if opinion.link]
    links.sort(key=lambda link: markables[link.anaphor].start_char)

    def extent(position: int) -> Extent:
        return markables[position].extent

    document = replace(outcome.analysis.document, markables=None, types={})
    gold = Gold(document, has_entities=False, review=COMPLETE if poll.is_complete else PARTIAL)
    for anaphor in (a for a, opinion in opinions.items() if opinion.is_no_anaphor):
        gold.mentions.add(extent(anaphor))
        gold.features[extent(anaphor)] = {"infstat": NOT_BRIDGING}
    groups: dict[int, set[int]] = {end: {end} for x in links for end in (x.anaphor, x.antecedent)}
    for one, other in (pair for pair in view.groups.merged if poll.upholds_merge(*pair)):
        joined = groups.get(one, {one}) | groups.get(other, {other})
        groups |= dict.fromkeys(joined, joined)
    entities: list[Chain] = []
    for mentions in sorted({tuple(sorted(group)) for group in groups.values()}):
        entity = chain(
            len(entities) + 1, outcome.analysis, dict.fromkeys(mentions, 1.0), mentions[0], {}
        )
        entities.append(replace(entity, type=""))  # no one has confirmed a type
    return Record(document, gold, "review"), Outcome(outcome.analysis, [], links, entities)
