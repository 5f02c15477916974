"""What the model is asked: one request for each excerpt."""

import hashlib
import json
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from kg.languages.base import PREPOSITIONS
from kg.rules.files import RELATIONS
from resolver.systems.llm.excerpts import Excerpt

INSTRUCTIONS = Path(__file__).with_name("instructions.txt").read_text("utf-8")
MOST_LINKS = 150  # in an answer; without a limit, a small model may never stop
NO_PREPOSITION = "none"
TOKENS_A_PIECE = 1.35  # for an estimate; it depends on the tokenizer and on the language


@dataclass(frozen=True)
class Request:
    prompt: str  # the instructions and the examples, which a server can cache between requests
    excerpt: Excerpt

    @cached_property
    def id(self) -> str:
        """It changes with all that the model is shown, so no answer can land on other words."""
        shown = json.dumps([self.prompt, self.excerpt.message])
        return hashlib.sha256(shown.encode()).hexdigest()[:32]

    @property
    def pieces(self) -> int:
        """Its words and numbers. A tokenizer makes at least one token of each."""
        return _pieces_of_prompt(self.prompt) + _pieces(self.excerpt.message)

    @property
    def tokens(self) -> int:
        return round(TOKENS_A_PIECE * self.pieces)

    def body(self, model: str) -> dict[str, Any]:
        """It has no temperature and no limit on tokens, as some models refuse either."""
        schema = _schema(min(len(self.excerpt.anaphors), MOST_LINKS))
        return {
            "model": model,
            "messages": [
                {"role": "system", "content": self.prompt},
                {"role": "user", "content": self.excerpt.message},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "bridging_links", "strict": True, "schema": schema},
            },
        }


def _pieces(text: str) -> int:
    return len(re.findall(r"[^\W\d_]+|\d+", text))


_pieces_of_prompt = lru_cache(maxsize=4)(_pieces)


def _schema(most_links: int) -> dict[str, Any]:
    link = _object(
        anaphor={"type": "integer"},
        antecedent={"type": "integer"},
        probability={"type": "number"},
        relation={"type": "string", "enum": list(RELATIONS)},
        preposition={"type": "string", "enum": [*PREPOSITIONS, NO_PREPOSITION]},
    )
    return _object(links={"type": "array", "items": link, "maxItems": most_links})


def _object(**properties: Any) -> dict[str, Any]:
    """As OpenAI's strict mode wants it."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
