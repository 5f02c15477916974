"""How the bundled German judges are trained. docs/hybrid.md gives the method."""

from pathlib import Path

from kg.languages.base import JudgeRecipe, Recipe

RECIPE = Recipe(
    # DIRNDL states no licence, so it only sets confidence and threshold.
    model_labels={
        "model-labelled/de.jsonl.xz": 1.5,
        Path(__file__).with_name("labels.jsonl.xz"): 1.1,
    },
    dev=("dirndl/train.conll", "dirndl/dev.conll"),
    labelled_prose=Path(__file__).with_name("prose.jsonl"),
    judges={
        "small": JudgeRecipe(on_model_labels=2),
        "base": JudgeRecipe(on_model_labels=3),
    },
)
