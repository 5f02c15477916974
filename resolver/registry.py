"""The systems that `--system` chooses among, and what each can do.

`--help` reads this module, so it names code without importing it.
"""

from dataclasses import dataclass

SIZES = ("small", "base", "large")
DEFAULT_SIZE = "base"
DEFAULT_SYSTEM = "rules"
DEFAULT_CONCURRENCY = 4  # requests to a language model at one time
SYSTEM_VARIABLE = "BRIDGEGRAPH_SYSTEM"  # names the default of the commands, not that of programs

RULE_OPTIONS = frozenset(("rules", "only", "skip", "parameters"))
JUDGE_OPTIONS = frozenset(("size", "encoder", "facts"))
LLM_OPTIONS = frozenset(("llm_model", "llm_url", "llm_answers", "llm_concurrency", "examples"))
# Some system lacks each of these. Every system takes the other options.
SPECIAL_OPTIONS = RULE_OPTIONS | JUDGE_OPTIONS | LLM_OPTIONS | {"weights"}


@dataclass(frozen=True, kw_only=True)
class SystemEntry:
    name: str
    code: str  # its subclass of `RuleSystem`, as MODULE:NAME
    rule_set: str  # the bundled rules that propose for it
    options: frozenset[str]  # those of `SPECIAL_OPTIONS` that it takes
    trainer: str | None = None  # the function behind `resolve train`, as MODULE:NAME
    can_adapt: bool = False  # training can go on from existing weights, and takes a dev corpus

    def takes(self, option: str) -> bool:
        return option in self.options or option not in SPECIAL_OPTIONS

    @property
    def has_judge(self) -> bool:
        return self.options >= JUDGE_OPTIONS

    @property
    def weights_of(self) -> str:
        """The system whose model files it reads."""
        return HYBRID.name if self.has_judge else self.name


def _of_rules_alone(name: str) -> SystemEntry:
    return SystemEntry(
        name=name,
        code="resolver.systems.rules:RuleSystem",
        rule_set=name,
        options=RULE_OPTIONS | {"weights"},
        trainer="resolver.training.rules:train_rules",
    )


def _svm(name: str) -> SystemEntry:
    return SystemEntry(
        name=name,
        code="resolver.systems.svm:Svm",
        rule_set="paper",
        options=RULE_OPTIONS | {"weights"},
        trainer="resolver.training.svm:train_svm",
    )


HYBRID = SystemEntry(
    name="hybrid",
    code="resolver.systems.hybrid.system:Hybrid",
    rule_set="rules",
    options=SPECIAL_OPTIONS - LLM_OPTIONS,
    trainer="resolver.training.hybrid:train_hybrid",
    can_adapt=True,
)
LLM = SystemEntry(
    name="llm", code="resolver.systems.llm.system:Llm", rule_set="rules", options=SPECIAL_OPTIONS
)
_BASELINE = SystemEntry(
    name="vieira-poesio",
    code="resolver.systems.baseline:Baseline",
    rule_set="rules",
    options=frozenset(),
)
SYSTEMS = {
    entry.name: entry
    for entry in (
        _of_rules_alone("rules"),
        _of_rules_alone("paper"),
        HYBRID,
        LLM,
        _BASELINE,
        _svm("svm-rules"),
        _svm("svm-rules-atoms"),
        _svm("svm-atoms"),
    )
}


def systems_taking(option: str) -> list[str]:
    return [name for name, entry in SYSTEMS.items() if entry.takes(option)]
