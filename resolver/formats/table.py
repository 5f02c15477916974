"""Links for people to read: each in its sentence, with its rule."""

import re
from collections.abc import Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from kg.query.tables import visible
from resolver.analysis.document import Analysis, Markable
from resolver.results import Outcome

CONTEXT = 120  # characters of a long sentence, on either side of a phrase


def shortened(text: str, most: int = 60) -> str:
    text = visible(" ".join(text.split()))
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"


def in_sentence(text: str, sentence: Sequence[int], start: int, end: int) -> tuple[str, str, str]:
    """What comes before a phrase in its sentence, the phrase, and what comes after."""
    first, last = max(sentence[0], start - CONTEXT), min(sentence[1], end + CONTEXT)
    before = "…" * (first > sentence[0]) + text[first:start]
    after = text[end:last] + "…" * (last < sentence[1])
    flat = [visible(re.sub(r"\s+", " ", part)) for part in (before, text[start:end], after)]
    return flat[0], flat[1], flat[2]


def _marked(analysis: Analysis, sentence: Sequence[int], m: Markable) -> Text:
    before, phrase, after = in_sentence(analysis.document.text, sentence, m.start_char, m.end_char)
    # Brackets as well as colour, for pipes and files.
    return Text.assemble(before, (f"[{phrase}]", "bold cyan"), after)


def link_table(outcome: Outcome) -> Table | Text:
    analysis, count = outcome.analysis, len(outcome.chosen)
    document = analysis.document
    links = {0: "no bridging links", 1: "1 link"}.get(count, f"{count} links")
    title = Text.assemble((visible(document.id), "bold"), f" ({document.language}): {links}")
    if not count:
        return title
    table = Table(title=title, title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("anaphor, in its sentence", overflow="fold")
    table.add_column("antecedent", style="green", overflow="fold", max_width=30)
    table.add_column("rule", no_wrap=True)
    table.add_column("conf.", justify="right", no_wrap=True)
    sentences = analysis.sentence_spans()
    for link in outcome.chosen:
        anaphor, antecedent = analysis.markables[link.anaphor], analysis.markables[link.antecedent]
        table.add_row(
            _marked(analysis, sentences[anaphor.sentence], anaphor),
            Text(shortened(antecedent.text)),
            Text(link.rule),
            f"{link.confidence:.2f}",
        )
    return table
