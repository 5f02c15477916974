"""How documents are resolved: the options of `Resolver`, checked, and the system they call for."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictStr,
    ValidationError,
    ValidationInfo,
    field_validator,
)

from kg import languages
from kg.rules.calibration import made_for
from kg.support.errors import InputError, ModelError
from kg.support.paths import as_list
from resolver.arguments import WrongType
from resolver.registry import (
    DEFAULT_SIZE,
    DEFAULT_SYSTEM,
    JUDGE_OPTIONS,
    LLM,
    SIZES,
    SPECIAL_OPTIONS,
    SYSTEMS,
    SystemEntry,
    systems_taking,
)


def _none_if_empty(value: object) -> object:
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    return None if text == "" else text


def _as_tuple(value: Any) -> object:
    try:
        return tuple(as_list(value))
    except TypeError:
        return value


def _no_text(value: object) -> object:
    """pydantic would read "no" as False and "2" as 2, which in a program is a mistake."""
    if isinstance(value, str | bytes):
        raise ValueError
    return value


# The description of each type completes the message "NAME must be ...".
Name = Annotated[StrictStr | None, BeforeValidator(_none_if_empty), Field(description="a string")]
NameOrPath = Annotated[Name, Field(description="a path")]
File = Annotated[Path | None, BeforeValidator(_none_if_empty), Field(description="a path")]
Folders = Annotated[
    tuple[Path, ...], BeforeValidator(_as_tuple), Field(description="a path or a list of paths")
]
Names = Annotated[
    tuple[StrictStr, ...],
    BeforeValidator(_as_tuple),
    Field(description="a name or a list of names"),
]
Parameters = Annotated[
    dict[str, Any],
    BeforeValidator(lambda value: {} if value is None else value),
    Field(description="a dict"),
]
Flag = Annotated[
    bool,
    BeforeValidator(lambda value: False if value is None else _no_text(value)),
    Field(description="True or False"),
]
Count = Annotated[int, Field(ge=1, description="a whole number from 1"), BeforeValidator(_no_text)]
Probability = Annotated[
    float | None, Field(ge=0, le=1, description="a number from 0 to 1"), BeforeValidator(_no_text)
]

# These say how a run is carried out, and change no result.
RUN_OPTIONS = frozenset(("store", "replace", "resume", "jobs", "scheduler", "llm_concurrency"))


class Settings(BaseModel):
    """Make them with `of`, whose errors are one sentence. docs/commands.md explains each option."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    language: Name = None
    model: NameOrPath = None
    rules: Folders = ()
    only: Names = ()
    skip: Names = ()
    parameters: Parameters = {}
    relations: Names = ()
    min_confidence: Probability = None
    weights: File = None
    size: Name = None
    encoder: NameOrPath = None
    facts: Flag = False
    statements: Flag = False
    llm_model: Name = None
    llm_url: Name = None
    llm_answers: File = None
    llm_concurrency: Annotated[Count | None, Field(description="a whole number from 1")] = None
    examples: Folders = ()
    store: Flag = True
    replace: Flag = False
    resume: Flag = False
    jobs: Count = 1
    scheduler: Name = None
    # It comes last, as the other options may choose it.
    system: StrictStr = Field(default=DEFAULT_SYSTEM, validate_default=True, description="a string")

    @classmethod
    def of(cls, options: Mapping[str, Any], default_system: str = DEFAULT_SYSTEM) -> Self:
        """`default_system` runs where the options neither name a system nor call for one."""
        if default_system == LLM.name:  # No option calls for it, so it is as good as named.
            options = {"system": default_system, **options}
        try:
            settings = cls(**options)
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
            if name == "llm_url":  # It may hold a password.
                raise WrongType("llm_url must be an address.") from None
            if name not in cls.model_fields:
                known = ", ".join(sorted(cls.model_fields))
                raise WrongType(f"No option is named {name!r}. There are: {known}.") from None
            expected = cls.model_fields[name].description
            raise WrongType(f"{name} must be {expected}, not {repr(options[name])[:60]}.") from None
        if "system" in options or settings.system != DEFAULT_SYSTEM:
            return settings
        return settings.but(system=default_system)

    @classmethod
    def for_each(cls, systems: list[str], options: Mapping[str, Any]) -> list[Self]:
        """For comparing systems. An option that only some of them take goes to those."""
        if len(systems) == 1:
            return [cls.of({**options, "system": systems[0]})]
        shared = cls.of({**options, "system": LLM.name} if LLM.name in systems else options)
        each = [shared.for_system(name) for name in systems]
        for option in shared.given().keys() & SPECIAL_OPTIONS:
            if not any(option in settings.given() for settings in each):
                raise InputError(f"None of {', '.join(systems)} takes this {flag(option)}.")
        return each

    def but(self, **changes: Any) -> Self:
        return self.of({**dict(self), **changes})

    def for_system(self, name: str) -> Self:
        """The same for another system, less the options that it cannot use."""
        entry = _entry(name)
        options = {option: value for option, value in self if entry.takes(option)}
        if self.weights and entry.weights_of != self.entry.weights_of:
            options.pop("weights", None)
        return self.of({**options, "system": name})

    @property
    def entry(self) -> SystemEntry:
        return SYSTEMS[self.system]

    def given(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        fields = type(self).model_fields
        return {name: value for name, value in self if value != fields[name].default}

    @field_validator("language")
    @classmethod
    def _known_language(cls, code: str | None) -> str | None:
        return code and languages.language(code).code

    @field_validator("size")
    @classmethod
    def _known_size(cls, size: str | None) -> str | None:
        if size not in (None, *SIZES):
            raise InputError(f"No size is named {size!r}. There are: {', '.join(SIZES)}.")
        return size

    @field_validator("llm_url")
    @classmethod
    def _plain_url(cls, url: str | None) -> str | None:
        """It is stored with each document, so it must hold no secret. Nor is it repeated here."""
        if url is None:
            return None
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise InputError("--llm-url takes an address such as http://localhost:11434/v1.")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise InputError("--llm-url takes no login or query. Put the key in OPENAI_API_KEY.")
        return url

    @field_validator("system")
    @classmethod
    def _chosen_system(cls, named: str, others: ValidationInfo) -> str:
        return _choose_system(named, others.data)


def _entry(system: str) -> SystemEntry:
    if system not in SYSTEMS:
        raise InputError(f"No system is named {system!r}. There are: {', '.join(SYSTEMS)}.")
    return SYSTEMS[system]


def _choose_system(named: str, options: Mapping[str, Any]) -> str:
    """The default system gives way to the one that a judge's option, or a weights file, is for."""
    used = sorted(option for option in SPECIAL_OPTIONS if options.get(option))
    weights_for = made_for(options["weights"]) if "weights" in used else None
    chosen = _entry(named)
    if named == DEFAULT_SYSTEM:
        called_for = [systems_taking(option)[0] for option in used if option in JUDGE_OPTIONS]
        if weights_for in SYSTEMS:
            called_for.append(str(weights_for))
        chosen = SYSTEMS[called_for[0]] if called_for else chosen
    for option in used:
        # Programs that try each system pass the default size to all of them.
        if not chosen.takes(option) and (option, options[option]) != ("size", DEFAULT_SIZE):
            takers = systems_taking(option)
            if option in JUDGE_OPTIONS:
                others = f"and {LLM.name} for its judge"
                raise InputError(f"Only --system {takers[0]} takes {flag(option)}, {others}.")
            if len(takers) == 1:
                raise InputError(f"Only --system {takers[0]} takes {flag(option)}.")
            raise InputError(f"--system {chosen.name} takes no {flag(option)}.")
    if weights_for not in (None, chosen.weights_of):
        cause = f"these weights are for --system {weights_for}, not {chosen.name}"
        if weights_for not in SYSTEMS:
            cause = "not a file that `resolve train` wrote"
        elif chosen.name != named:
            cause += f", which {flag(min(JUDGE_OPTIONS.intersection(used)))} calls for"
        raise ModelError(f"{options['weights']}: {cause}")
    return chosen.name


def flag(option: str) -> str:
    """An option's name on the command line."""
    short_names = {"language": "lang", "parameters": "param", "relations": "relation"}
    return "--" + short_names.get(option, option).replace("_", "-")
