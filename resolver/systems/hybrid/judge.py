"""The trained judge: its file, and its verdicts on a document."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from kg.rules.calibration import check_model
from kg.support.errors import ModelError
from kg.support.files import replacing
from kg.support.formats import MODEL
from resolver.registry import HYBRID
from resolver.results import Proposal
from resolver.systems.hybrid import mention_types, network
from resolver.systems.hybrid.classes import NO_RELATION
from resolver.systems.hybrid.decoding import (
    Decoder,
    Judgement,
    Option,
    Probabilities,
    average_probabilities,
    blended,
    logistic,
    logit,
    softmax,
)
from resolver.systems.hybrid.features import Features, matrix
from resolver.systems.hybrid.windows import Window

Tensors = dict[str, np.ndarray]


@dataclass
class JudgeCard:
    """All of a model file but its tensors."""

    encoder: str
    encoder_signature: str
    state_layers: list[int]
    attention_layers: list[int]
    rules: list[str]  # those whose proposals are features
    unary: list[str]  # the names of a markable's features, in the order of the network's inputs
    pairs: list[str]  # the same for a pair's
    calibration: list[float]  # a logistic model over `Choice.signals`, its bias last
    threshold: float  # the confidence from which links are made, unless the user sets another
    # The size of a bundled judge whose probabilities are averaged with this one's.
    partner: str = ""


class Choice(NamedTuple):
    """An antecedent that an anaphor might get: the judge's favourite, or a rule's."""

    judgement: Judgement
    option: Option
    proposal: Proposal | None  # of the first rule that also picked this entity
    is_classic: bool  # a definite noun with a new head, to which some corpora limit bridging

    def signals(self) -> list[float]:
        anaphoricity = self.judgement.anaphoricity
        # A sure anaphor with an unsure antecedent is still half of the job done.
        strength = logit(math.sqrt(self.option.probability * anaphoricity))
        support = self.proposal.confidence if self.proposal else 0.0
        supported_anaphoricity = logit(anaphoricity) if self.proposal else 0.0
        return [strength, support, supported_anaphoricity, float(self.is_classic)]


def choices(decoder: Decoder, features: Features) -> list[list[Choice]]:
    """For each markable that may be an anaphor, what there is to choose from."""
    return [_choices_for(judgement, decoder.entities, features) for judgement in decoder.judgements]


def _choices_for(judgement: Judgement, entities: list[int], features: Features) -> list[Choice]:
    """Each entity that a rule picked, and the judge's favourite."""
    options = {entities[option.antecedent]: option for option in judgement.options}
    picked: dict[int, Proposal | None] = {}
    for proposal in features.by_anaphor.get(judgement.anaphor, ()):
        entity = entities[proposal.antecedent]
        picked.setdefault(entity, proposal)
        options.setdefault(entity, Option(proposal.antecedent, 0.0, NO_RELATION))
    favourite = next(iter(options))
    picked.setdefault(favourite, None)
    anaphor = features.analysis.markables[judgement.anaphor]
    is_definite_noun = anaphor.form == "common" and anaphor.determiner == "definite"
    is_classic = is_definite_noun and not (anaphor.repeated or anaphor.embeds)
    return [
        Choice(judgement, options[entity], by_rule, is_classic)
        for entity, by_rule in picked.items()
    ]


@dataclass
class Judge:
    card: JudgeCard
    members: list[Tensors]  # the networks whose probabilities are averaged
    mean: np.ndarray  # with `deviation`, it standardises the encoder's vectors
    deviation: np.ndarray
    input_scales: Tensors  # for quantising the encoder
    tuned: Tensors = field(default_factory=dict)  # the encoder's tensors that training changed
    types: Tensors = field(default_factory=dict)  # the network for entity types, if it has one

    def confidence(self, choice: Choice) -> float:
        return logistic(self.card.calibration, choice.signals())

    def probabilities(
        self, features: Features, windows: Iterable[Window]
    ) -> Iterator[Probabilities]:
        """Window by window: candidates come earlier, so nothing later is needed."""
        unary, size = matrix(features.unary(), self.card.unary), len(features.candidates)
        antecedents = [
            np.zeros((size, member["antecedent"].shape[1]), np.float32) for member in self.members
        ]
        for window in windows:
            rows = window.markables
            candidates = features.candidates[rows]
            named = features.pairs(window.first, window.stop, self.card.rules)
            pairs = joined_pairs(named, self.card.pairs, window.attention_to(candidates))
            vectors = (window.vectors - self.mean) / self.deviation
            scores = []
            for weights, earlier in zip(self.members, antecedents, strict=True):
                anaphors, earlier[rows] = network.project(weights, vectors, unary[rows])
                scores.append(network.score(weights, anaphors, earlier[candidates], pairs))
            types = self._type_shares(vectors, unary[rows])
            yield average_probabilities(scores, candidates)._replace(types=types)

    def _type_shares(self, vectors: np.ndarray, unary: np.ndarray) -> np.ndarray | None:
        return softmax(mention_types.logits(self.types, vectors, unary)) if self.types else None

    def write(self, path: Path) -> None:
        tensors = {"mean": self.mean, "deviation": self.deviation}
        tensors |= {f"spread/{name}": values for name, values in self.input_scales.items()}
        tensors |= {f"tuned/{name}": values for name, values in self.tuned.items()}
        for group, weights in [*enumerate(self.members), ("types", self.types)]:
            tensors |= {
                f"{group}/{name}": values.astype(np.float16) for name, values in weights.items()
            }
        about = {"format": MODEL.current, "system": HYBRID.name, "members": len(self.members)}
        with replacing(path) as scratch:
            scratch.write_bytes(
                save(tensors, {"bridgegraph": json.dumps(about | asdict(self.card))})
            )


def decide(decoder: Decoder, features: Features, *opinions: Iterable[Probabilities]) -> None:
    """Fill `decoder`, from judges whose encoders cut a text into the same windows."""
    for window in map(blended, zip(*opinions, strict=True)):
        first = len(decoder.entities)
        decoder.add(window, features.candidates[first : first + len(window.elsewhere)])


def joined_pairs(named: Tensors, names: Sequence[str], attention: np.ndarray) -> np.ndarray:
    columns = np.stack([named[name] for name in names], axis=2).astype(np.float32)
    return np.concatenate([columns, attention], axis=2, dtype=np.float32)


def read_judge(path: Path) -> Judge:
    try:
        with safe_open(path, framework="numpy") as file:
            about = json.loads(file.metadata()["bridgegraph"])
            check_model(path, about.pop("format"), about.pop("system"), HYBRID.name)
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118

        def group(prefix: str) -> Tensors:
            return {
                name.removeprefix(prefix): values
                for name, values in tensors.items()
                if name.startswith(prefix)
            }

        def weights(prefix: str) -> Tensors:
            return {name: values.astype(np.float32) for name, values in group(prefix).items()}

        members = [weights(f"{number}/") for number in range(about.pop("members"))]
        return Judge(
            card=JudgeCard(**about),
            members=members,
            mean=tensors["mean"],
            deviation=tensors["deviation"],
            input_scales=group("spread/"),
            tuned=group("tuned/"),
            types=weights("types/"),
        )
    except OSError as error:
        raise ModelError(f"{path}: {error.strerror or 'cannot be read'}") from error
    except (SafetensorError, ValueError, KeyError, TypeError) as error:
        cause = f"not a file that `resolve train` wrote for {HYBRID.name}"
        raise ModelError(f"{path}: {cause}") from error
