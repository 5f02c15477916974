"""Explanations as text for a terminal."""

from collections.abc import Iterator, Sequence

from kg.query.tables import as_text, visible
from kg.store import Row
from resolver.formats.table import shortened
from resolver.pipeline.provenance import as_flags


def as_paragraphs(explanations: Sequence[Row]) -> Iterator[str]:
    """One for each phrase, and a last one with the settings."""
    for explanation in explanations:
        yield "\n".join(map(visible, _lines(explanation)))
    if explanations:
        yield visible(f"Resolved with {as_flags(explanations[0]['settings'])}")


def _lines(explanation: Row) -> Iterator[str]:
    link = explanation["link"]
    target = f"-> {_quoted(link['antecedent'])}" if link else "has no link"
    yield f"{explanation['document']}: {_quoted(explanation['phrase'])} {target}"
    if "dropped" in explanation:
        yield f"  the system made one, which was {explanation['dropped']}"
    if link:
        yield f"  rule: {link['rule']} ({link['relation']}, confidence {link['confidence']})"
        if link["captures"]:
            yield f"    {link['captures']}"
        if link["evidence"]:
            yield f"  evidence: {_listed(link['evidence'])}"
    yield f"  markable: {_listed(explanation['markable'])}"
    for rival in explanation["lost"]:
        antecedent = _quoted(rival["antecedent"])
        yield f"  lost: {antecedent}, {rival['rule']}, score {rival['score']:g}: {rival['why']}"
    if judge := explanation.get("judge"):
        numbers = {name: judge[name] for name in ("confidence", "threshold") if name in judge}
        reader = "the judge alone" if "model" in judge else "the judge"
        yield f"  {reader}: {judge['verdict']}" + (f" ({_listed(numbers)})" if numbers else "")
        for candidate in judge.get("candidates", ()):
            antecedent = _quoted(candidate["antecedent"])
            yield f"    {antecedent}, probability {candidate['probability']:g}"
    if judge and "model" in judge:
        said = judge["model"]
        verdict = said and f"{_quoted(said['antecedent'])}, probability {said['probability']:g}"
        yield f"  the language model: {verdict or 'no link'}"
        yield f"  together they need a confidence of {judge['mixed_threshold']:g}"
    if explanation.get("stopped"):
        yield "  the first condition that each rule found unmet, the nearest miss first:"
        yield from (f"    {stop['rule']:<20} {stop['needs']}" for stop in explanation["stopped"])


def _quoted(span: Row) -> str:
    return f'"{shortened(span["text"])}" ({span["start"]}-{span["end"]})'


def _listed(values: Row) -> str:
    return ", ".join(
        f"{name} {as_text(value)}" for name, value in values.items() if value not in (None, "", [])
    )
