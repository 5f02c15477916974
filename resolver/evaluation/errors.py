"""List the links that a system got wrong or missed, and find the cause of each miss."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from resolver.analysis.document import Extent, Offsets
from resolver.evaluation.scoring import Scored
from resolver.formats.alignment import Alignment
from resolver.formats.record import Gold
from resolver.results import Outcome

CONTEXT = 80


def _in_context(text: str, span: Offsets) -> str:
    start, end = span
    before, after = text[max(start - CONTEXT, 0) : start], text[end : end + CONTEXT]
    return " ".join(f"{before}[{text[start:end]}]{after}".split())


def _words(gold: Gold, mentions: list[Extent]) -> list[str]:
    spans = map(gold.document.offsets_of, mentions)
    return [gold.document.text[span.start : span.end] for span in spans]


def list_errors(
    scored: Scored, text: str, outcome: Outcome | None = None, listed: frozenset[int] = frozenset()
) -> Iterator[dict[str, Any]]:
    """`text` is the system's; `listed` are the markables on the paper's initial list."""
    gold, id_ = scored.gold, scored.gold.document.id
    for verdict in (verdict for verdict in scored.verdicts if not verdict.right):
        link = verdict.link
        wanted = gold.antecedents.get(verdict.anaphor, []) if verdict.anaphor else []
        yield {
            "document": id_,
            "kind": "wrong",
            "cause": "wrong antecedent" if verdict.found else "not an anaphor",
            "rule": link.rule,
            "anaphor": link.anaphor.text,
            "context": _in_context(text, Offsets(link.anaphor.start, link.anaphor.end)),
            "predicted": link.antecedent.text,
            "gold": _words(gold, wanted),
        }
    answers = {verdict.anaphor: verdict for verdict in scored.verdicts if verdict.found}
    causes = _causes(gold, outcome, listed) if outcome else {}
    for anaphor, antecedents in sorted(gold.antecedents.items()):
        answer = answers.get(anaphor)
        if not (answer and answer.right):
            cause, rule = causes.get(anaphor, ("wrong antecedent" if answer else "no link", None))
            yield {
                "document": id_,
                "kind": "missed",
                "cause": cause,
                "rule": rule or (answer and answer.link.rule),
                "anaphor": _words(gold, [anaphor])[0],
                "context": _in_context(gold.document.text, gold.document.offsets_of(anaphor)),
                "predicted": answer and answer.link.antecedent.text,
                "gold": _words(gold, antecedents),
            }


def _causes(
    gold: Gold, outcome: Outcome, listed: frozenset[int]
) -> dict[Extent, tuple[str, str | None]]:
    """For each gold anaphor, why it would be missed, and the rule that was overruled."""
    alignment = Alignment(gold, outcome.analysis.document.text)
    mentions = [alignment.of(markable) for markable in outcome.analysis.markables]
    has_markable, is_listed = set(mentions), {mentions[position] for position in listed}
    proposals = defaultdict(list)
    for proposal in outcome.proposals:
        proposals[mentions[proposal.anaphor]].append(proposal)

    def cause(anaphor: Extent) -> tuple[str, str | None]:
        if anaphor not in has_markable:
            return "no markable", None
        for proposal in proposals[anaphor]:
            if alignment.is_right(anaphor, mentions[proposal.antecedent]):
                return "overruled", proposal.rule
        if proposals[anaphor]:
            return "wrong antecedent", None
        return "no rule fired" if anaphor in is_listed else "filtered out", None

    return {anaphor: cause(anaphor) for anaphor in gold.antecedents}
