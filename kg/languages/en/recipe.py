"""How the bundled English judges are trained. docs/hybrid.md gives the method."""

from pathlib import Path

from kg.languages.base import GOLD, MODEL_LABELS, JudgeRecipe, Recipe

ON_BOTH = [(GOLD, MODEL_LABELS)]
IN_TURN = [(MODEL_LABELS,), (GOLD,)]

RECIPE = Recipe(
    gold="gumbridge/train",
    model_labels={
        "model-labelled/en.jsonl.xz": 1.5,
        Path(__file__).with_name("labels.jsonl.xz"): 1,  # the coreference of those passages
    },
    dev=("gumbridge/dev",),
    tne="tne",
    judges={
        "small": JudgeRecipe(student_of="base"),
        "base": JudgeRecipe(networks=(IN_TURN, IN_TURN, ON_BOTH)),
        "large": JudgeRecipe(networks=(IN_TURN, IN_TURN), partner="base"),
    },
)
