"""What the judge makes of each markable, for `explain`."""

from kg.store import Row
from resolver.systems.hybrid.decoding import Decoder
from resolver.systems.hybrid.entities import MIN_PROBABILITY
from resolver.systems.hybrid.features import Features
from resolver.systems.hybrid.judge import Judge, choices

RUNNERS_UP = 3


def verdicts(
    judge: Judge, features: Features, decoder: Decoder, threshold: float
) -> dict[int, Row]:
    markables = features.analysis.markables

    def span(position: int) -> Row:
        m = markables[position]
        return {"start": m.start_char, "end": m.end_char, "text": m.text}

    found: dict[int, Row] = {m.position: {"verdict": "new"} for m in markables}
    for own in choices(decoder, features):
        judgement, confidence = own[0].judgement, round(max(map(judge.confidence, own)), 3)
        found[judgement.anaphor] = {
            "verdict": "bridging" if confidence >= threshold else "below the threshold",
            "confidence": confidence,
            "threshold": threshold,
            "candidates": [
                {"antecedent": span(option.antecedent), "probability": round(option.probability, 3)}
                for option in judgement.options[:RUNNERS_UP]
            ],
        }
    for join in decoder.coreferent:
        if join.confidence > MIN_PROBABILITY and found[join.anaphor]["verdict"] != "bridging":
            other = {
                "antecedent": span(join.antecedents[0]),
                "probability": round(join.confidence, 3),
            }
            found[join.anaphor] = {"verdict": "coreferent", "candidates": [other]}
    return found
