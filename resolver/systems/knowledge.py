"""What the user's own knowledge does to a document: its concepts, and the links that it knows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from kg.languages import language
from kg.store import Transaction
from kg.store.reading import DENOTED
from resolver.analysis.batch import Batch
from resolver.results import Proposal
from resolver.results.layers.concepts import CONCEPTS, Denotation, as_denotation
from resolver.storage.denoting import SHORTENED
from resolver.systems.constraints import Limits
from resolver.systems.steps import D, join_mentions, settle

_DENOTATIONS = (
    f"MATCH (a:Markable)-[d:DENOTES]->(c:Concept) WHERE a.batch = $batch RETURN {DENOTED}"
)


def read_denotations(tx: Transaction, batch: Batch) -> list[list[Denotation]]:
    """For each document."""
    denotations: list[list[Denotation]] = [[] for _ in batch.analyses]
    for row in tx.run(_DENOTATIONS, {"batch": batch.number}):
        document, position = batch.places[row["markable"]]
        denotations[document].append(as_denotation(row, position))
    return list(map(sorted, denotations))


def follow_knowledge(min_confidence: float | None, draft: D) -> D:
    """The known links take the place of any others from their anaphors.

    A part that was mentioned before, with the same whole, is that part again and gets no link.
    With another whole it is another part, and its mentions stay apart from the first one's.
    """
    known = settle(draft.known_links, min_confidence)
    if not known:
        return draft
    anaphors = {link.anaphor for link in known}
    others = [link for link in draft.chosen if link.anaphor not in anaphors]
    trial = join_mentions(replace(draft, chosen=[*others, *known])).joined
    wholes = _written_wholes(draft) | {link.anaphor: link.antecedent for link in known}
    wholes = {part: trial.roots[whole] for part, whole in wholes.items()}
    links, apart = [], []
    for link in known:
        mentions = trial.members[trial.roots[link.anaphor]]
        earlier = [at for at in mentions if at < link.anaphor]
        whole = wholes[link.anaphor]
        rivals = [at for at in earlier if wholes.get(at, whole) != whole]
        apart += [(rival, link.anaphor) for rival in rivals]
        if not any(wholes.get(at) == whole for at in earlier):
            links.append(link)
    limits = Limits([*draft.limits.pairs, *apart], draft.limits.values)
    return replace(
        draft,
        proposals=[*draft.proposals, *draft.known_links],
        chosen=sorted([*others, *links], key=lambda link: link.anaphor),
        limits=limits,
    )


def _written_wholes(draft: D) -> dict[int, int]:
    """For "its seal" and "the seal of the pump", the position of what it is said to belong to."""
    markables, of_words = draft.analysis.markables, language(draft.language).of_words
    return {
        m.parent: m.position
        for m in markables
        if m.parent >= 0 and m.governor == markables[m.parent].lemma
        if m.role == "possessor" or m.preposition in of_words
    }


def list_concepts(draft: D) -> D:
    """A phrase with only a label's last word stands for the concept if a link bears that out."""
    ends = {
        end
        for link in draft.chosen
        if link in draft.known_links
        for end in (link.anaphor, link.antecedent)
    }
    listed = [each for each in draft.denotations if each.fit != SHORTENED or each.position in ends]
    return draft.with_items(CONCEPTS, _of_the_right_whole(listed, draft.chosen))


def _of_the_right_whole(
    listed: Sequence[Denotation], links: Sequence[Proposal]
) -> list[Denotation]:
    """Of concepts with one label, as a pump's bearing and a motor's, the link says which."""
    by_link = {
        link.anaphor: link.evidence["concept"] for link in links if "concept" in link.evidence
    }
    sources = defaultdict(set)
    for each in listed:
        if by_link.get(each.position) == each.iri:
            sources[each.position].add(each.source)
    return [
        each
        for each in listed
        if each.source not in sources[each.position] or by_link[each.position] == each.iri
    ]
