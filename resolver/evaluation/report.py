"""Print the result of an evaluation for people."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, TextIO

from kg.query.tables import table_of, visible, write_table

_SETTINGS = {"raw": "raw text", "markables": "gold markables", "anaphors": "gold anaphors"}
_TASKS = ("recognition", "resolution")


def _show(stream: TextIO, title: str, rows: list[dict[str, Any]]) -> None:
    if rows:
        write_table(table_of(rows), "table", stream, title)


def _prf(figures: dict[str, float]) -> dict[str, float]:
    return {"P": figures["p"], "R": figures["r"], "F1": figures["f1"]}


def print_result(result: dict[str, Any], stream: TextIO) -> None:
    setting = f" from {_SETTINGS[result['setting']]}" if result["setting"] else ""
    folds = f", in {result['folds']}-fold cross-validation" if "folds" in result else ""
    missing = f" ({n} without predictions)" if (n := result["documents_missing"]) else ""
    stream.write(
        f"{result['system']}{setting}{folds}: {result['documents']} documents{missing}, "
        f"{result['gold']} gold anaphors, {result['predicted']} links\n"
    )
    if "accuracy" in result:
        stream.write(f"Antecedent accuracy: {result['accuracy']}\n")
    interval = "95% interval of F1"
    rows = [
        {
            "": task,
            **_prf(result[task]),
            interval: "{} to {}".format(*result["intervals"][task]["f1"]),
        }
        for task in _TASKS
    ] + [{"": f"{t}, exact spans", **_prf(result["strict"][t]), interval: ""} for t in _TASKS]
    _show(stream, "Overall", rows)
    if (scores := result.get("coreference")) and scores["conll"]:
        names = {"muc": "MUC", "b3": "B³", "ceafe": "CEAF-e"}
        rows = [{"": name, **_prf(scores[key])} for key, name in names.items()]
        _show(
            stream,
            "Coreference",
            [*rows, {"": "mean", "P": None, "R": None, "F1": scores["conll"]}],
        )
    if other := result.get("against"):
        rows = [{"": t, **_prf(other[t]), "p (randomization)": other[t]["p_value"]} for t in _TASKS]
        _show(stream, f"Against {other['system']}", rows)
    rows = [
        {
            "rule": rule,
            "links": result["rules"][rule]["predicted"],
            "right": result["rules"][rule]["right"],
        }
        | {
            "recognition P": x["recognition_p"],
            "resolution P": x["resolution_p"],
            "firing rate": x["firing_rate"],
        }
        for rule, x in result["rule_rates"].items()
    ]
    _show(stream, "By rule", rows)
    rows = [
        {"genre": genre, "gold": x["gold"], "recognition F1": x["recognition"]["f1"]}
        | _prf(x["resolution"])
        for genre, x in result["genres"].items()
    ]
    _show(stream, "By genre", rows if len(rows) > 1 else [])
    rows = [
        {
            "subtype": name,
            "gold": x["gold"],
            "recognition R": x["recognition_r"],
            "resolution R": x["resolution_r"],
        }
        for name, x in result["subtypes"].items()
    ]
    _show(stream, "By gold subtype", rows)
    rows = [
        {"relation": relation, "gold": x["gold"], "predicted": x["predicted"]} | _prf(x)
        for relation, x in result["relations"].items()
    ]
    _show(stream, "Relations of the right links", rows)
    if "errors" in result:
        _print_errors(result["errors"], stream)


def _print_errors(errors: list[dict[str, Any]], stream: TextIO) -> None:
    causes = Counter((error["kind"], error["cause"]) for error in errors)
    _show(
        stream, "Errors", [{"": k, "cause": c, "count": n} for (k, c), n in sorted(causes.items())]
    )
    for error in errors:
        rule = f" ({error['rule']})" if error["rule"] else ""
        lines = [f"{error['document']}: {error['kind']}, {error['cause']}{rule}", error["context"]]
        lines += [f"predicted: {error['predicted']}"] if error["predicted"] else []
        lines += [f"gold: {antecedent}" for antecedent in error["gold"]]
        stream.write("\n" + "\n  ".join(visible(" ".join(line.split())) for line in lines) + "\n")


def print_comparison(results: Sequence[dict[str, Any]], stream: TextIO) -> None:
    """Several systems side by side, as in Table 7 of Hou et al. (2014)."""
    rows = [
        {"system": x["system"], "links": x["predicted"], "recognition F1": x["recognition"]["f1"]}
        | {key: _prf(x["resolution"])[key] for key in ("R", "P", "F1")}
        | {"95% interval": "{} to {}".format(*x["intervals"]["resolution"]["f1"])}
        | ({"p": x["against"]["resolution"]["p_value"]} if "against" in x else {})
        for x in results
    ]
    first = results[0]
    against = f"; p is against {first['against']['system']}" if "against" in first else ""
    _show(
        stream,
        f"Resolution from {_SETTINGS[first['setting']]}, {first['gold']} anaphors{against}",
        rows,
    )


def print_precision(content: dict[str, Any], stream: TextIO) -> None:
    for language, rules in content["languages"].items():
        _show(stream, f"Rules for '{language}'", [{"rule": name, **x} for name, x in rules.items()])
