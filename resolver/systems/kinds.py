"""Keep or drop links by their kind: a relation, or `time` for a time linked to another."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from kg.rules.files import RELATIONS
from kg.support.errors import InputError
from resolver.analysis.document import Markable
from resolver.results import Outcome

TIME = "time"
KINDS = (*RELATIONS, TIME)


@dataclass(frozen=True)
class Kinds:
    kept: tuple[str, ...] = ()  # none means all
    dropped: tuple[str, ...] = ()

    @classmethod
    def named(cls, names: Collection[str], relations: Collection[str] = ()) -> "Kinds":
        """From names such as `part` and `no-time`. `relations` may add those of a user's rules."""
        known = list(dict.fromkeys([*KINDS, *sorted(relations)]))
        if unknown := [name for name in names if name.removeprefix("no-") not in known]:
            raise InputError(
                f"No kind of link is named {unknown[0]!r}. There are: {', '.join(known)}; "
                "and each with `no-` before it."
            )
        dropped = sorted(name.removeprefix("no-") for name in names if name.startswith("no-"))
        return cls(tuple(sorted(name for name in names if name in known)), tuple(dropped))

    def allows(self, kinds: set[str]) -> bool:
        return bool(not self.kept or kinds & {*self.kept}) and not kinds & {*self.dropped}

    def filtered(self, outcome: Outcome, categories: Mapping[str, str]) -> Outcome:
        def is_time(m: Markable) -> bool:
            return m.entity in ("DATE", "TIME") or categories.get(m.lemma) == TIME

        markables, chosen = outcome.analysis.markables, []
        for link in outcome.chosen:
            both_times = is_time(markables[link.anaphor]) and is_time(markables[link.antecedent])
            kinds = {link.relation, TIME} if both_times else {link.relation}
            if self.allows(kinds):
                chosen.append(link)
        return replace(outcome, chosen=chosen)
