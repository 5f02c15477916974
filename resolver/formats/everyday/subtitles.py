"""SRT and WebVTT: the cues as running text."""

import html
from collections.abc import Iterable, Iterator
from itertools import groupby

from kg.support.errors import InputError
from resolver.formats.everyday.extracted import parsing, record
from resolver.formats.record import Record, Source


def read_srt(source: Source) -> Iterator[Record]:
    from pysubs2 import SSAFile

    with parsing(source, "SRT"):
        cues = [cue.plaintext for cue in SSAFile.from_string(_content(source), "srt")]
    yield _running(cues, source, "srt")


def read_vtt(source: Source) -> Iterator[Record]:
    import webvtt

    with parsing(source, "WebVTT"):
        cues = [cue.text for cue in webvtt.from_string(_content(source)).captions]
    yield _running(cues, source, "vtt")


def _content(source: Source) -> str:
    return "\n".join(line.strip() for line in source.whole().strip().splitlines()) + "\n"


def _running(cues: Iterable[str], source: Source, kind: str) -> Record:
    # A dash marks a change of speaker, and automatic captions show each line twice.
    lines = (html.unescape(x).strip().lstrip("-–").strip() for c in cues for x in c.splitlines())
    text = " ".join(line for line, _ in groupby(filter(None, lines)))
    if not text and source.whole().strip() not in ("", "WEBVTT"):
        raise InputError(f"{source.name}: it has no cues with times, as subtitles do")
    return record(source, kind, text)
