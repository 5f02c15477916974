"""The tables of an evaluation: for the terminal, as CSV and as LaTeX."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, TextIO

from kg.query.tables import table_of, visible, write_table

_SETTINGS = {"raw": "raw text", "markables": "gold markables", "anaphors": "gold anaphors"}
_TASKS = ("recognition", "resolution")
_NAMING_COLUMNS = ("", "rule", "genre", "subtype", "relation", "cause")
Titled = tuple[str, list[dict[str, Any]]]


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
    for title, rows in _tables(result):
        _show(stream, title, rows)
    for error in result.get("errors", ()):
        rule = f" ({error['rule']})" if error["rule"] else ""
        lines = [f"{error['document']}: {error['kind']}, {error['cause']}{rule}", error["context"]]
        lines += [f"predicted: {error['predicted']}"] if error["predicted"] else []
        lines += [f"gold: {antecedent}" for antecedent in error["gold"]]
        stream.write("\n" + "\n  ".join(visible(" ".join(line.split())) for line in lines) + "\n")


def _tables(result: dict[str, Any]) -> Iterator[Titled]:
    """Some may have no rows."""
    interval = "95% interval of F1"
    rows = [
        {
            "": task,
            **_prf(result[task]),
            interval: "{} to {}".format(*result["intervals"][task]["f1"]),
        }
        for task in _TASKS
    ] + [{"": f"{t}, exact spans", **_prf(result["strict"][t]), interval: ""} for t in _TASKS]
    yield ("Overall", rows)
    if (scores := result.get("coreference")) and scores["conll"]:
        names = {"muc": "MUC", "b3": "B³", "ceafe": "CEAF-e"}
        rows = [{"": name, **_prf(scores[key])} for key, name in names.items()]
        yield (
            "Coreference",
            [*rows, {"": "mean", "P": None, "R": None, "F1": scores["conll"]}],
        )
    if other := result.get("against"):
        rows = [{"": t, **_prf(other[t]), "p (randomization)": other[t]["p_value"]} for t in _TASKS]
        if theirs := other.get("coreference"):
            mean = {"P": None, "R": None, "F1": theirs["conll"]}
            rows.append({"": "coreference", **mean, "p (randomization)": theirs["p_value"]})
        yield (f"Against {other['system']}", rows)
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
    yield ("By rule", rows)
    rows = [
        {"genre": genre, "gold": x["gold"], "recognition F1": x["recognition"]["f1"]}
        | _prf(x["resolution"])
        for genre, x in result["genres"].items()
    ]
    yield ("By genre", rows if len(rows) > 1 else [])
    rows = [
        {
            "subtype": name,
            "gold": x["gold"],
            "recognition R": x["recognition_r"],
            "resolution R": x["resolution_r"],
        }
        for name, x in result["subtypes"].items()
    ]
    yield ("By gold subtype", rows)
    rows = [
        {"relation": relation, "gold": x["gold"], "predicted": x["predicted"]} | _prf(x)
        for relation, x in result["relations"].items()
    ]
    yield ("Relations of the right links", rows)
    causes = Counter((error["kind"], error["cause"]) for error in result.get("errors", ()))
    yield "Errors", [{"": k, "cause": c, "count": n} for (k, c), n in sorted(causes.items())]


def _comparison(results: Sequence[dict[str, Any]]) -> Titled:
    """Several systems side by side, as in Table 7 of Hou et al. (2014)."""

    def row(x: dict[str, Any]) -> dict[str, Any]:
        cells = {"system": x["system"], "links": x["predicted"]}
        cells["recognition F1"] = x["recognition"]["f1"]
        cells |= {key: _prf(x["resolution"])[key] for key in ("R", "P", "F1")}
        cells["95% interval"] = "{} to {}".format(*x["intervals"]["resolution"]["f1"])
        if other := x.get("against"):
            cells["p"] = other["resolution"]["p_value"]
        if other and other["coreference"]:
            cells["CoNLL F1"] = x["coreference"]["conll"]
            cells["its p"] = other["coreference"]["p_value"]
        return cells

    first = results[0]
    against = f"; p is against {first['against']['system']}" if "against" in first else ""
    title = f"Resolution from {_SETTINGS[first['setting']]}, {first['gold']} anaphors{against}"
    return title, list(map(row, results))


def print_comparison(results: Sequence[dict[str, Any]], stream: TextIO) -> None:
    _show(stream, *_comparison(results))


def write_csv(results: Sequence[dict[str, Any]], stream: TextIO) -> None:
    """All tables as one, with a line for each figure."""
    lines = []
    for result in results:
        for title, rows in _tables(result):
            for row in rows:
                names = [key for key in row if key in _NAMING_COLUMNS]
                about = {"system": result["system"], "table": title}
                about["row"] = ", ".join(row[key] for key in names)
                lines += [
                    about | {"column": key, "value": value}
                    for key, value in row.items()
                    if key not in names and value not in (None, "")
                ]
    write_table(table_of(lines), "csv", stream)


def write_latex(results: Sequence[dict[str, Any]], stream: TextIO) -> None:
    """A `tabular` for each table, for the package booktabs."""
    from tabulate import tabulate

    for title, rows in [_comparison(results)] if len(results) > 1 else _tables(results[0]):
        if rows:
            # A p-value needs more decimals than a score does.
            digits = [".4f" if "p" in column.split() else ".1f" for column in rows[0]]
            table = tabulate(rows, "keys", "latex_booktabs", floatfmt=digits)
            stream.write(f"% {visible(title)}\n{table.replace('B³', 'B$^3$')}\n\n")


def print_precision(content: dict[str, Any], stream: TextIO) -> None:
    for language, rules in content["languages"].items():
        _show(stream, f"Rules for '{language}'", [{"rule": name, **x} for name, x in rules.items()])
