"""The steps by which a system decides. Each takes an outcome, and returns one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from resolver.results import Outcome, Proposal
from resolver.results.layers.concepts import Denotation
from resolver.systems.constraints import Limits
from resolver.systems.coreference import Chains, Coreferent
from resolver.systems.kinds import Kinds


@dataclass(frozen=True, kw_only=True)
class Draft(Outcome):
    """An outcome on its way through the steps, with what they need to know from the graph."""

    categories: Mapping[str, str]  # WordNet's class of each head, by its lemma's id
    coreferent: Sequence[Coreferent]  # the joins to try, in order of priority
    limits: Limits  # what must not be joined
    denotations: Sequence[Denotation] = ()  # the user's concepts that phrases may stand for
    known_links: Sequence[Proposal] = ()  # those of the rules that precede all others and a judge
    chains: Chains | None = None  # every markable's entity, once `join_mentions` has run
    left_out: Sequence[Proposal] = ()  # the links that `keep_kinds` dropped

    @property
    def language(self) -> str:
        return str(self.analysis.document.language)

    @property
    def joined(self) -> Chains:
        assert self.chains is not None, "This step must come after `join_mentions`."
        return self.chains

    def finished(self) -> Outcome:
        return Outcome(self.analysis, self.proposals, self.chosen, self.entities, self.layers)


D = TypeVar("D", bound=Draft)
Step = Callable[[Any], Draft]  # it takes the kind of draft that its system gathers


def settle(proposals: Sequence[Proposal], min_confidence: float | None) -> list[Proposal]:
    """For each anaphor, in text order, the first proposal that is confident enough."""
    first = {p.anaphor: p for p in reversed(proposals) if p.confidence >= (min_confidence or 0)}
    return [first[anaphor] for anaphor in sorted(first)]


def keep_kinds(kinds: Kinds, draft: D) -> D:
    kept, left_out = [], []
    for link in draft.chosen:
        if kinds.allows_link(link, draft.analysis.markables, draft.categories):
            kept.append(link)
        else:
            left_out.append(link)
    return replace(draft, chosen=kept, left_out=left_out)


def join_mentions(draft: D) -> D:
    """The two ends of a bridging link stay apart."""
    links = [(link.anaphor, link.antecedent) for link in draft.chosen]
    chains = Chains(draft.analysis, draft.limits.values, [*draft.limits.pairs, *links])
    for join in draft.coreferent:
        chains.add(join)
    return replace(draft, chains=chains)


def list_entities(draft: D) -> D:
    return replace(draft, entities=draft.joined.entities(draft.linked(), draft.categories))
