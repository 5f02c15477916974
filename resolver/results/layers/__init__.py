"""The layers of annotation that an outcome may have besides its links and entities."""

from typing import Any

from resolver.results.layers.base import Layer
from resolver.results.layers.concepts import CONCEPTS
from resolver.results.layers.facts import FACTS
from resolver.results.layers.statements import STATEMENTS

LAYERS: tuple[Layer[Any], ...] = (FACTS, STATEMENTS, CONCEPTS)
