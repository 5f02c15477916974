"""Make links from two opinions: the model's and the judge's."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from kg.rules.files import RELATIONS
from resolver.analysis.document import Analysis
from resolver.results import Proposal
from resolver.systems.hybrid.classes import NO_RELATION
from resolver.systems.hybrid.decoding import Decoder, Judgement, Option, logistic, logit
from resolver.systems.hybrid.features import Features
from resolver.systems.hybrid.judge import Choice, Judge, choices
from resolver.systems.hybrid.links import Candidate, proposal_of
from resolver.systems.llm.answers import ModelLink
from resolver.systems.rules import LEARNED

MODEL = "llm"  # in place of a rule's name, for a link of the model's that no rule proposed
MODEL_PROBABILITY = "model_probability"  # in the evidence of each link of this system
# A logistic model over `Opinions.signals`, its bias last. `benchmarks/llm.py` fits it.
CALIBRATION = (0.8705, 0.3146, 0.2432, -0.3107, 1.278)
THRESHOLD = 0.22
FLOOR = 0.02  # the probability of what a reader did not think worth naming
CEILING = 0.95  # a model that is surer than this has not followed its instructions


class Opinions(NamedTuple):
    """What each reader thought of one link."""

    link: Proposal  # its confidence is the judge's alone
    model: float  # its probability of the link; 0 if it gave the anaphor none or another
    judge: float  # the same
    anaphoricity: float  # the judge's probability that the anaphor bridges to anything

    def signals(self) -> list[float]:
        probabilities = (self.model, self.judge, self.anaphoricity)
        logits = [logit(min(max(value, FLOOR), CEILING)) for value in probabilities]
        return [*logits, 1.0 if self.model else 0.0]

    def mixed(self) -> Proposal:
        confidence = round(logistic(CALIBRATION, self.signals()), 3)
        evidence = self.link.evidence | {
            MODEL_PROBABILITY: round(self.model, 3),
            "judge_confidence": self.link.confidence,
        }
        return replace(self.link, confidence=confidence, score=confidence, evidence=evidence)


def opinions(
    judge: Judge, features: Features, decoder: Decoder, model_links: Sequence[ModelLink]
) -> Iterator[list[Opinions]]:
    """For each phrase that either reader may link: the model's link first, and then the judge's."""
    by_judge = {each[0].judgement.anaphor: each for each in choices(decoder, features)}
    by_model = {link.anaphor: link for link in model_links if _may_link(link, features.analysis)}
    for anaphor in sorted({*by_judge, *by_model}):
        alternatives, entities = by_judge.get(anaphor, []), decoder.entities
        judgement = alternatives[0].judgement if alternatives else Judgement(anaphor, 0.0, [])
        links, models_entity = [], None
        if anaphor in by_model:
            links.append(_of_model(judge, by_model[anaphor], judgement, alternatives, entities))
            models_entity = entities[by_model[anaphor].antecedent]
        best = max(alternatives, key=judge.confidence, default=None)
        if best and entities[best.option.antecedent] != models_entity:
            link = proposal_of(judge, best)
            links.append(Opinions(link, 0.0, best.option.probability, judgement.anaphoricity))
        yield links


def best_of(alternatives: Sequence[Opinions]) -> Candidate:
    """Reviewers are offered each of them, under the name of the reader that gave it."""
    mixed = [each.mixed() for each in alternatives]
    proposals = [
        replace(link, rule=MODEL if link.evidence[MODEL_PROBABILITY] else LEARNED) for link in mixed
    ]
    return Candidate(max(mixed, key=lambda link: link.confidence), lambda: proposals)


def _may_link(link: ModelLink, analysis: Analysis) -> bool:
    given = analysis.given_anaphors()
    if given is not None:
        return link.anaphor in given
    return link.probability > 0 and analysis.markables[link.anaphor].form != "pronoun"


def _of_model(
    judge: Judge,
    link: ModelLink,
    judgement: Judgement,
    alternatives: Sequence[Choice],
    entities: Sequence[int],
) -> Opinions:
    """With what the judge and the rules thought of any mention of the model's antecedent."""
    entity = entities[link.antecedent]
    shares: Mapping[int, float] = {entities[o.antecedent]: o.probability for o in judgement.options}
    option = Option(link.antecedent, shares.get(entity, 0.0), NO_RELATION)
    by_rule = next(
        (c.proposal for c in alternatives if entities[c.option.antecedent] == entity), None
    )
    is_classic = bool(alternatives) and alternatives[0].is_classic
    judged = proposal_of(judge, Choice(judgement, option, by_rule, is_classic))
    # A user's rule keeps a relation of its own.
    if by_rule is None or by_rule.relation in RELATIONS:
        judged = replace(judged, relation=link.relation, preposition=link.preposition)
    named = replace(judged, rule=by_rule.rule if by_rule else MODEL)
    return Opinions(named, link.probability, option.probability, judgement.anaphoricity)
