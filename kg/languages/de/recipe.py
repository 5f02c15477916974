"""How the bundled German judges are trained. docs/hybrid.md gives the method."""

from pathlib import Path

from kg.languages.base import MODEL_LABELS, JudgeRecipe, Recipe

ON_MODEL_LABELS = [(MODEL_LABELS,)]

RECIPE = Recipe(
    # DIRNDL states no licence, so it only sets confidence and threshold.
    model_labels={
        "model-labelled/de.jsonl.xz": 1.5,
        Path(__file__).with_name("labels.jsonl.xz"): 1.1,
    },
    dev=("dirndl/train.conll", "dirndl/dev.conll"),
    labelled_prose=Path(__file__).with_name("prose.jsonl"),
    model_facts=Path(__file__).with_name("facts.jsonl.xz"),
    judges={
        "small": JudgeRecipe(networks=2 * [ON_MODEL_LABELS]),
        "base": JudgeRecipe(networks=3 * [ON_MODEL_LABELS]),
        "large": JudgeRecipe(networks=2 * [ON_MODEL_LABELS], partner="base"),
        # For programs that name a copy of XLM-R base, which `base` read in earlier releases.
        "multilingual": JudgeRecipe(networks=2 * [ON_MODEL_LABELS]),
    },
)
