"""How the bundled English judges are trained. docs/hybrid.md gives the method."""

from kg.languages.base import JudgeRecipe, Recipe

RECIPE = Recipe(
    gold="gumbridge/train",
    warming_corpus="tne/train.jsonl.xz",
    warming_documents=1500,
    model_labels={"model-labelled/en.jsonl.xz": 1.5},
    passages={"en-wikipedia": 110, "en-openstax": 70, "en-onestop": 90, "en-presidents": 40},
    dev=("gumbridge/dev",),
    judges={
        "small": JudgeRecipe(distilled_from="base", times_the_passages=3),
        "base": JudgeRecipe(
            is_warmed=True, teachers=2, keeps_teachers=True, taught_by=("large", "base")
        ),
        "large": JudgeRecipe(teachers=2, keeps_teachers=True, partner="base"),
    },
)
