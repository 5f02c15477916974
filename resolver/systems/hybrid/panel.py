"""Find and load the models of a language: its judge, that one's partner, and the prepositions'."""

import logging
from functools import cache
from pathlib import Path
from typing import NamedTuple

from kg.support.errors import ModelError
from kg.support.stamps import file_digest
from resolver.registry import DEFAULT_SIZE, HYBRID, SIZES
from resolver.settings import Settings
from resolver.systems.bundled import PREPOSITION_WEIGHTS, WEIGHTS, bundled_weights
from resolver.systems.hybrid.encoder import Encoder
from resolver.systems.hybrid.hub import encoder_stamp
from resolver.systems.hybrid.judge import Judge, read_judge
from resolver.systems.hybrid.prepositions import PrepositionModel, read_preposition_model

log = logging.getLogger("bridgegraph")
MULTILINGUAL = "multilingual"  # in place of a size, in the name of a judge's file
# A judge that was trained from the `small` of an earlier release holds that one's tuned encoder.
EARLIER_SMALL = "earlier-small"
_read_bundled_model = cache(read_preposition_model)


class Member(NamedTuple):
    judge: Judge
    encoder: Encoder


class Panel(NamedTuple):
    members: list[Member]  # the judge, and then its partner if it has one
    prepositions: PrepositionModel | None  # it reads the pass of the last member's encoder

    @property
    def judge(self) -> Judge:
        return self.members[0].judge


class Models:
    """Each file is loaded once, when a language first needs it."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.size = settings, settings.size or DEFAULT_SIZE
        self._members: dict[Path, Member] = {}
        self._panels: dict[str, Panel] = {}

    def __reduce__(self) -> tuple[object, ...]:
        """A worker loads the models for itself."""
        return Models, (self.settings,)

    def identity(self, language: str) -> str:
        """Changes with any file that the language's panel may be made of. None is loaded."""
        files = [self.judge_file(language), *sorted(WEIGHTS.glob(f"*-{language}[-.]*"))]
        encoder = self.settings.encoder or ""
        return repr(
            [self.size, encoder, encoder and encoder_stamp(encoder), *map(file_digest, files)]
        )

    def judge_file(self, language: str) -> Path:
        """A language that has no judge of the wanted size has the usual one."""
        if self.settings.weights:
            return self.settings.weights
        for size in (self.size, DEFAULT_SIZE):
            if (path := bundled_weights(HYBRID.name, language, size)).exists():
                return path
        raise ModelError(
            f"No judge is bundled for '{language}'. Make one with `resolve train GOLD "
            f"--system {HYBRID.name} -o FILE`, and give it to --weights."
        )

    def judge(self, language: str) -> Member:
        path = self.judge_file(language)
        is_stand_in = path not in (self.settings.weights, self._of_this_size(language))
        if is_stand_in and path not in self._members:
            log.warning(
                "There is no %s judge for '%s'; using %s.", self.size, language, DEFAULT_SIZE
            )
        return self._member(self._for_the_users_encoder(language) or path, self.settings.encoder)

    def _for_the_users_encoder(self, language: str) -> Path | None:
        """A program may name its copy of the multilingual encoder, which `base` once read."""
        path = bundled_weights(HYBRID.name, language, MULTILINGUAL)
        if self.settings.weights or not (self.settings.encoder and path.exists()):
            return None
        signature = Encoder(self.settings.encoder, [], []).signature
        return path if signature == read_judge(path).card.encoder_signature else None

    def _of_this_size(self, language: str) -> Path:
        return bundled_weights(HYBRID.name, language, self.size)

    def panel(self, language: str) -> Panel:
        if language not in self._panels:
            members = [self.judge(language)]
            if partner := members[0].judge.card.partner:
                members.append(self._member(bundled_weights(HYBRID.name, language, partner), None))
            self._panels[language] = Panel(members, self._prepositions(language, members[-1].judge))
        return self._panels[language]

    def _member(self, path: Path, encoder_name: str | None) -> Member:
        if path not in self._members:
            judge = read_judge(path)
            card, name = judge.card, encoder_name or judge.card.encoder
            layers = card.state_layers, card.attention_layers
            encoder = Encoder(name, *layers, judge.input_scales, judge.tuned)
            if encoder.signature != card.encoder_signature:
                raise ModelError(
                    f"{name}: these weights were trained on the encoder {card.encoder}"
                )
            self._members[path] = Member(judge, encoder)
        return self._members[path]

    def _prepositions(self, language: str, judge: Judge) -> PrepositionModel | None:
        """The bundled model, if the language has one that fits the judge's encoder."""
        sizes = (self.size, *SIZES, EARLIER_SMALL)
        paths = [bundled_weights(PREPOSITION_WEIGHTS, language, size) for size in sizes]
        models = [_read_bundled_model(path) for path in paths if path.exists()]
        shared = ("encoder_signature", "state_layers", "attention_layers")
        for model in models:
            if all(getattr(model.card, name) == getattr(judge.card, name) for name in shared):
                return model
        if self.settings.facts:
            cause = "with this judge's encoder" if models else f"for '{language}'"
            log.warning("--facts finds none %s; links and entities are still found.", cause)
        return None
