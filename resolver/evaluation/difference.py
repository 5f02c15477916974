"""The links that one set of rules gains and loses against another, on stored documents."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from cypher import tokens
from kg.rules.lexicons import with_lexicons
from kg.store import Row, Run, Store, documents
from resolver.formats.alignment import Alignment
from resolver.formats.record import Gold
from resolver.results import Proposal
from resolver.review.applying import Reviewed
from resolver.review.decisions import DONE, in_force
from resolver.review.storing import read_for_review
from resolver.systems.proposing import NO_BATCH, picks, run_rule
from resolver.systems.rules import RuleSystem
from resolver.systems.steps import settle

Marker = Callable[[Row, Row], bool | None]  # whether a link is right, if that is known
_MARKABLES = (
    "MATCH (m:Markable) WHERE m.batch = $batch RETURN m.id AS id, m.doc AS doc, "
    "m.position AS position, m.start_char AS start_char, m.end_char AS end_char, "
    "m.head_start AS head, m.sentence AS sentence, {added} AS added"
)
_SENTENCES = (
    "MATCH (s:Sentence) WHERE s.batch = $batch AND s.id IN $ids RETURN s.id AS id, s.text AS text"
)


def difference(
    store: Store,
    before: RuleSystem,
    after: RuleSystem,
    stored: Sequence[Row],
    gold: Mapping[str, Gold] | None = None,
    read: Run | None = None,
) -> dict[str, Any]:
    """`stored` are rows of `STORED`. Nothing is parsed or written; decisions only mark links."""
    read = read or store.read
    for rule in (r for rules in after.rules.values() for r in rules if not r.is_bundled):
        run_rule(read, rule, NO_BATCH)
    report: dict[str, Any] = {"documents": len(stored), "kept": 0, "gained": [], "lost": []}
    reviewed, languages = documents.decision_counts(store), {r["id"]: r["language"] for r in stored}
    query = _MARKABLES.format(added="m.added" if store.format > 1 else "false")
    for where in documents.by_batch(stored):
        ids, code = where["ids"], languages[where["ids"][0]]
        indexes = {id_: at for at, id_ in enumerate(ids)}
        rows = [m for m in store.read(query, where) if m["doc"] in indexes]
        places = {m["id"]: (indexes[m["doc"]], m["position"]) for m in rows}
        markables = {places[m["id"]]: m for m in rows}
        added = {place for place, m in markables.items() if m["added"]}
        known: dict[object, list[Row]] = {}
        old, new = (
            with_lexicons(
                store,
                side.lexicons,
                [where["batch"]],
                partial(_links, side, code, where["batch"], places, added, known),
                read,
            )
            for side in (before, after)
        )
        report["kept"] += len(old.keys() & new.keys())
        changed = sorted(old.keys() ^ new.keys())
        wanted = [f"{ids[at]}#s{markables[at, a]['sentence']}" for at, a, _ in changed]
        sentences = {}
        if wanted:
            sentences = {
                s["id"]: s["text"] for s in store.read(_SENTENCES, where | {"ids": wanted})
            }
        texts = _texts(store, [ids[at] for at, _, _ in changed])
        markers = {id_: _marker(store, id_, texts[id_], gold, reviewed) for id_ in texts}
        for key, sentence in zip(changed, wanted, strict=True):
            index, *positions = key
            id_ = ids[index]
            anaphor, antecedent = (markables[index, position] for position in positions)
            report["gained" if key in new else "lost"].append(
                {
                    "document": id_,
                    "anaphor": texts[id_][anaphor["start_char"] : anaphor["end_char"]],
                    "antecedent": texts[id_][antecedent["start_char"] : antecedent["end_char"]],
                    "start": anaphor["start_char"],
                    "end": anaphor["end_char"],
                    "rule": (new.get(key) or old[key]).rule,
                    "right": markers[id_](anaphor, antecedent),
                    "sentence": " ".join(sentences.get(sentence, "").split()),
                }
            )
    for name in ("gained", "lost"):
        report[name].sort(key=lambda link: (link["document"], link["start"]))
    return report


def _links(
    system: RuleSystem,
    language: str,
    batch: int,
    places: Mapping[str, tuple[int, int]],
    added: set[tuple[int, int]],
    known: dict[object, list[Row]],
    read: Run,
) -> dict[tuple[int, int, int], Proposal]:
    """As a run settles them. `known` keeps the rows of a query for the other side."""
    proposals = defaultdict(list)
    for rule in system.rules[language]:
        lists = [
            words for id_, words in system.lexicons.items() if id_.partition(":")[2] in rule.text
        ]
        key = tuple(tokens.code(rule.text)), repr(rule.parameters), tuple(lists)
        if key not in known:
            # A run would not have met the phrases that reviewers added.
            known[key] = [
                row
                for row in run_rule(read, rule, batch)
                if not any(places.get(str(row[end])) in added for end in ("anaphor", "antecedent"))
            ]
        for index, proposal in picks(rule, known[key], places):
            proposals[index].append(proposal)
    return {
        (index, link.anaphor, link.antecedent): link
        for index, of_document in proposals.items()
        for link in settle(of_document, None)
    }


def _texts(store: Store, ids: Sequence[str]) -> dict[str, str]:
    query = f"{documents.STORED}, d.text AS text"
    return {r["id"]: r["text"] for r in store.read(query, {"ids": sorted({*ids})})} if ids else {}


def _marker(
    store: Store, id_: str, text: str, gold: Mapping[str, Gold] | None, reviewed: Mapping[str, int]
) -> Marker:
    if gold and id_ in gold:
        alignment = Alignment(gold[id_], text)

        def by_gold(*ends: Row) -> bool | None:
            one, other = (
                alignment.mention(m["start_char"], m["end_char"], m["head"]) for m in ends
            )
            return alignment.is_right(one, other) if alignment.gold.covers(one) else None

        return by_gold
    if not reviewed.get(id_):
        return lambda *_: None
    base, log = read_for_review(store, id_)
    view, is_done = Reviewed(base, in_force(log)), any(d.verdict == DONE for d in in_force(log))

    def by_decisions(anaphor: Row, antecedent: Row) -> bool | None:
        position, other = anaphor["position"], antecedent["position"]
        if position not in view.poll.opinions:
            return False if is_done else None
        opinion = view.poll.counting(position)
        if opinion.ends:
            return view.are_one(opinion.ends[1], other)
        is_wrong = opinion.is_no_anaphor or any(view.are_one(x, other) for x in opinion.wrong)
        return False if is_wrong or is_done else None

    return by_decisions
