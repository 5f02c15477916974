"""Links for people to read: each in its sentence, with its rule."""

import re
from typing import TextIO

from rich import box
from rich.console import Group
from rich.table import Table
from rich.text import Text

from kg.query.tables import console, visible
from kg.support.wording import counted
from resolver.analysis.document import Analysis, Markable, Offsets
from resolver.analysis.entities import is_pronoun
from resolver.formats.writer_input import Enriching, Results
from resolver.results import PROPOSED, Outcome
from resolver.results.layers.facts import FACTS
from resolver.results.layers.statements import STATEMENTS

CONTEXT = 120  # characters of a long sentence, on either side of a phrase


def write(stream: TextIO, results: Results, options: Enriching) -> None:
    for _, outcome in results:
        console(stream).print(tables(outcome))


def shortened(text: str, most: int = 60) -> str:
    text = visible(" ".join(text.split()))
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"


def in_sentence(text: str, sentence: Offsets, start: int, end: int) -> tuple[str, str, str]:
    """What comes before a phrase in its sentence, the phrase, and what comes after."""
    first, last = max(sentence.start, start - CONTEXT), min(sentence.end, end + CONTEXT)
    before = ("…" if first > sentence.start else "") + text[first:start]
    after = text[end:last] + ("…" if last < sentence.end else "")
    flat = [visible(re.sub(r"\s+", " ", part)) for part in (before, text[start:end], after)]
    return flat[0], flat[1], flat[2]


def _marked(analysis: Analysis, sentence: Offsets, m: Markable) -> Text:
    before, phrase, after = in_sentence(analysis.document.text, sentence, m.start_char, m.end_char)
    # Brackets as well as colour, for pipes and files.
    return Text.assemble(before, (f"[{phrase}]", "bold cyan"), after)


def _with_name(outcome: Outcome, position: int) -> str:
    """A pronoun says little by itself, so its entity's name stands beside it."""
    markables = outcome.analysis.markables
    text = shortened(markables[position].text)
    if is_pronoun(markables[position]) and position in outcome.entity_of:
        entity = outcome.entities[outcome.entity_of[position]]
        if not is_pronoun(markables[entity.naming]):
            return f"{text} ({shortened(entity.name)})"
    return text


def _fact_table(outcome: Outcome) -> Table:
    title = Text(f"{counted(len(outcome.items(FACTS)), 'fact')}")
    table = Table(title=title, title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False)
    for column in ("subject", "", "object", "", "conf."):
        table.add_column(column, overflow="fold")
    for fact in outcome.items(FACTS):
        ends = [outcome.entities[outcome.entity_of[p]].name for p in (fact.subject, fact.object)]
        subject, object_ = (Text(shortened(name)) for name in ends)
        said = "implicit" if fact.implicit else "written"
        table.add_row(subject, fact.preposition, object_, said, f"{fact.confidence:.2f}")
    return table


def _statement_table(outcome: Outcome) -> Table:
    title = Text(counted(len(outcome.items(STATEMENTS)), "statement"))
    table = Table(title=title, title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False)
    for column in ("verb", "arguments", "modality"):
        table.add_column(column, overflow="fold")
    for each in outcome.items(STATEMENTS):
        verb = " ".join(filter(None, ["not" if each.negated else "", each.lemma, each.state]))
        arguments = (
            f"{role}: {_with_name(outcome, position)}" for role, position in each.arguments
        )
        table.add_row(Text(shortened(verb)), Text(visible("; ".join(arguments))), each.modality)
    return table


def tables(outcome: Outcome) -> Group:
    parts = [_link_table(outcome)]
    if denied := [shortened(m.text) for m in outcome.analysis.markables if m.negated]:
        parts.append(Text(f"Denied: {'; '.join(denied)}"))
    if outcome.items(FACTS):
        parts.append(_fact_table(outcome))
    if outcome.items(STATEMENTS):
        parts.append(_statement_table(outcome))
    return Group(*parts)


def _link_table(outcome: Outcome) -> Table | Text:
    analysis, count = outcome.analysis, len(outcome.chosen)
    document = analysis.document
    links = {0: "no bridging links", 1: "1 link"}.get(count, f"{count} links")
    title = Text.assemble((visible(document.id), "bold"), f" ({document.language}): {links}")
    if not count:
        return title
    table = Table(title=title, title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("anaphor, in its sentence", overflow="fold")
    table.add_column("", no_wrap=True)
    table.add_column("antecedent", style="green", overflow="fold", max_width=30)
    table.add_column("rule", no_wrap=True)
    table.add_column("conf.", justify="right", no_wrap=True)
    sentences = analysis.sentence_spans()
    for link in outcome.chosen:
        anaphor = analysis.markables[link.anaphor]
        table.add_row(
            _marked(analysis, sentences[anaphor.sentence], anaphor),
            Text(link.preposition or ""),
            Text(_with_name(outcome, link.antecedent)),
            Text(link.rule),
            f"{link.confidence:.2f}" if link.status == PROPOSED else link.status,
        )
    return table
