"""SRT and WebVTT: the cues as running text, with a line for each speaker's turn."""

import html
import io
import logging
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from kg.support.errors import InputError
from kg.support.wording import counted
from resolver.analysis.layout import TURN
from resolver.formats.everyday.extracted import parsing, record
from resolver.formats.record import Record, Source

log = logging.getLogger("bridgegraph")
_TIMES = re.compile(r"^\d[\d:.,]* *--> *\d.*", re.MULTILINE)
_FILLED_CUE = re.compile(rf"{_TIMES.pattern}\n.", re.MULTILINE)
_UNNUMBERED = re.compile(r"(?:\A|\n\n)(?=.*-->)")
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]+)>")
_STYLE = re.compile(r"</?[A-Za-z\d][^<>]*>|\{\\[^{}]*\}")
_CHANGE = re.compile(r"^(?:>>+|[-–](?!\d))\s*")  # of the speaker
_ANY_LABEL = re.compile(r"[^:<>\n]{1,60}:(?=\s)")
_SOUND = re.compile(r"\[[^\[\]]*\]|^\([^()]*[^().!?]\)$|\([A-Z ]{3,}\)|[♪♫]+")


def read_srt(source: Source) -> Iterator[Record]:
    yield _read(source, "srt")


def read_vtt(source: Source) -> Iterator[Record]:
    yield _read(source, "vtt")


def _read(source: Source, kind: str) -> Record:
    import webvtt

    # A line of spaces ends a cue, unless it follows the times: YouTube pads its cues so.
    content = "\n".join(line.strip() for line in source.whole().strip().splitlines())
    content = re.sub(r"(-->.*\n)\n(?!\n|(?:.*\n)?.*-->|NOTE\b)", r"\1", content)
    if content in ("", "WEBVTT"):
        return record(source, kind, "")
    if not (times := list(_TIMES.finditer(content))):
        raise InputError(f"{source.name}: it has no cues with times, as subtitles do")
    # The library wants the header and the cues' numbers, which players do without.
    content = content[times[0].start() :]
    content = f"WEBVTT\n\n{content}" if kind == "vtt" else _UNNUMBERED.sub(r"\g<0>1\n", content)
    with parsing(source, kind.upper()):
        cues = webvtt.from_buffer(io.StringIO(content), kind).captions
    if lost := max(len(_FILLED_CUE.findall(content)) - len(cues), 0):
        log.warning("%s: left out %s with malformed times.", source.name, counted(lost, "cue"))
    return record(source, kind, _turns(_lines(cues, source.all_text)))


def _lines(cues: list[Any], with_sounds: bool) -> Iterator[tuple[str, bool, str]]:
    """For each line its speaker, whether it marks a change of speaker, and its words."""
    speaker = ""
    # Zoom opens every cue with the name that someone chose, which need not look like a name.
    is_labelled = all(_ANY_LABEL.match(cue.raw_text) for cue in cues)
    for cue in cues:
        for line in _VOICE.sub(lambda voice: f"\n{voice[0]}", cue.raw_text).splitlines():
            voice = _VOICE.match(line)
            words, is_change = _CHANGE.subn("", html.unescape(_STYLE.sub("", line)).strip())
            chosen = is_labelled and cue.raw_text.startswith(line) and _ANY_LABEL.match(words)
            label = chosen or TURN.match(f"{words} ")
            if voice:
                speaker = html.unescape(voice[1]).strip()
            elif label and label[0].endswith(":") and (chosen or words[0].isupper()):
                speaker, words = label[0].rstrip(": "), words[label.end() :]
            elif is_change:
                speaker = ""
            words = " ".join((words if with_sounds else _SOUND.sub(" ", words.strip())).split())
            if words:
                yield speaker, bool(is_change), words


def _turns(lines: Iterable[tuple[str, bool, str]]) -> str:
    turns: list[tuple[str, list[str]]] = []
    # Automatic captions show each line twice.
    for (speaker, is_change, words), _ in groupby(lines):
        if not turns or turns[-1][0] != speaker or (is_change and not speaker):
            turns.append((speaker, []))
        turns[-1][1].append(words)
    return "\n".join((speaker and f"{speaker}: ") + " ".join(said) for speaker, said in turns)
