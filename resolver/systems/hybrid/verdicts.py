"""What the judge makes of each markable, for `explain`."""

from kg.store import Row
from resolver.analysis.document import Markable
from resolver.systems.hybrid.decoding import Decoder
from resolver.systems.hybrid.entities import MIN_PROBABILITY
from resolver.systems.hybrid.features import Features
from resolver.systems.hybrid.judge import Judge, choices

SHOWN_CANDIDATES = 3


def span_of(markable: Markable) -> Row:
    return {"start": markable.start_char, "end": markable.end_char, "text": markable.text}


def verdicts(
    judge: Judge, features: Features, decoder: Decoder, threshold: float
) -> dict[int, Row]:
    markables = features.analysis.markables

    by_position: dict[int, Row] = {m.position: {"verdict": "new"} for m in markables}
    for alternatives in choices(decoder, features):
        judgement = alternatives[0].judgement
        confidence = round(max(map(judge.confidence, alternatives)), 3)
        by_position[judgement.anaphor] = {
            "verdict": "bridging" if confidence >= threshold else "below the threshold",
            "confidence": confidence,
            "threshold": threshold,
            "candidates": [
                {
                    "antecedent": span_of(markables[option.antecedent]),
                    "probability": round(option.probability, 3),
                }
                for option in judgement.options[:SHOWN_CANDIDATES]
            ],
        }
    for join in decoder.coreferent:
        if join.confidence > MIN_PROBABILITY and by_position[join.anaphor]["verdict"] != "bridging":
            other = {
                "antecedent": span_of(markables[join.antecedents[0]]),
                "probability": round(join.confidence, 3),
            }
            by_position[join.anaphor] = {"verdict": "coreferent", "candidates": [other]}
    return by_position
