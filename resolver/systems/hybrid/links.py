"""From the judge's choices to links, with their runners-up."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from kg.rules.files import RELATIONS, default_preposition
from resolver.analysis.document import Analysis
from resolver.results import Outcome, Proposal
from resolver.systems.hybrid.classes import NO_RELATION
from resolver.systems.hybrid.features import Features
from resolver.systems.hybrid.judge import Choice, Judge
from resolver.systems.rules import LEARNED

STORED_RUNNERS_UP = 2
MIN_RUNNER_UP = 0.01
MIN_MISS = 0.06  # from here, a link below the threshold is kept as a proposal for reviewers


class Candidate(NamedTuple):
    """The best link of one anaphor."""

    link: Proposal
    # What reviewers are offered with it. This is asked only of links that are kept.
    proposals: Callable[[], Sequence[Proposal]]


def linked(
    judge: Judge, features: Features, choices: list[list[Choice]], threshold: float
) -> Outcome:
    """`choices` has a list for each markable that may be an anaphor."""
    best_choices = (max(alternatives, key=judge.confidence) for alternatives in choices)
    candidates = (
        Candidate(proposal_of(judge, best), partial(_best_and_runners_up, judge, best))
        for best in best_choices
    )
    return above_threshold(features, candidates, threshold)


def above_threshold(
    features: Features, candidates: Iterable[Candidate], threshold: float
) -> Outcome:
    """Where the anaphors are given, each gets its link whatever the confidence."""
    anaphors_are_given = features.analysis.document.anaphors is not None
    proposals, links = list(features.proposals), []
    for link, its_proposals in candidates:
        is_made = link.confidence >= threshold or anaphors_are_given
        if is_made:
            links.append(link)
        if is_made or link.confidence >= MIN_MISS:
            proposals += its_proposals()
    if not anaphors_are_given:
        links = _one_for_each_phrase(links, features.analysis)
    return Outcome(features.analysis, proposals, links)


def _best_and_runners_up(judge: Judge, best: Choice) -> list[Proposal]:
    """As the judge alone would propose them, without a rule's support."""
    others = [option for option in best.judgement.options if option != best.option]
    runners_up = [
        option for option in others[:STORED_RUNNERS_UP] if option.probability >= MIN_RUNNER_UP
    ]
    return [
        proposal_of(judge, best._replace(option=option, proposal=None))
        for option in (best.option, *runners_up)
    ]


def _one_for_each_phrase(links: list[Proposal], analysis: Analysis) -> list[Proposal]:
    """A corpus may give a phrase twice, with and without its preposition: an Bord, Bord."""
    best: dict[tuple[int, int], Proposal] = {}
    for link in sorted(links, key=lambda link: -link.confidence):
        anaphor = analysis.markables[link.anaphor]
        best.setdefault((anaphor.head_start, anaphor.end_char), link)
    return sorted(best.values(), key=lambda link: link.anaphor)


def proposal_of(judge: Judge, choice: Choice) -> Proposal:
    judgement, option, by_rule, _ = choice
    evidence = {
        "anaphoricity": round(judgement.anaphoricity, 3),
        "probability": round(option.probability, 3),
    }
    # The judge has no opinion of an antecedent beyond its candidates, nor of a user's relation.
    if by_rule and (option.relation == NO_RELATION or by_rule.relation not in RELATIONS):
        relation = by_rule.relation
    else:
        relation = "associative" if option.relation == NO_RELATION else RELATIONS[option.relation]
    preposition = default_preposition(relation)
    if preposition and by_rule and by_rule.preposition:
        preposition = by_rule.preposition
    return Proposal(
        anaphor=judgement.anaphor,
        antecedent=option.antecedent,
        rule=by_rule.rule if by_rule else LEARNED,
        score=evidence["probability"],
        relation=relation,
        confidence=round(judge.confidence(choice), 3),
        evidence=evidence | (by_rule.evidence if by_rule else {}),
        preposition=preposition,
    )
