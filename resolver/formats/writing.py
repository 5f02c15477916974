"""Write outcomes to standard output, to one file, or to a folder with a file for each."""

import json
import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO
from urllib.parse import quote

from kg.query.tables import console
from kg.support.errors import InputError
from kg.support.files import writing
from resolver.formats import html, webanno_writer
from resolver.formats.conllu_writer import ConlluWriter
from resolver.formats.record import Record
from resolver.formats.table import link_table
from resolver.results import Outcome

log = logging.getLogger("bridgegraph")
Results = Iterable[tuple[Record, Outcome]]
SUFFIXES = {
    "table": ".txt",
    "jsonl": ".jsonl",
    "conllu": ".conllu",
    "webanno": ".tsv",
    "html": ".html",
}


def write(results: Results, output_format: str, target: Path | None, per_document: bool) -> None:
    if output_format in ("conllu", "webanno"):
        results = _noting_replacement(results)
    if target is None or not per_document:
        with writing(target) as stream:
            write_to(stream, results, output_format)
        return
    try:
        target.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{target}: cannot make this folder ({error.strerror})") from error
    for result in results:
        path = target / (file_name(result[0].document.id) + SUFFIXES[output_format])
        if str(path.resolve()) == result[0].document.source:
            raise InputError(f"{path}: this is an input; give -o another folder")
        with writing(path) as stream:
            write_to(stream, [result], output_format)


def file_name(id_: str) -> str:
    return "".join(c if c.isalnum() or c in " -_.,+()" else quote(c, safe="") for c in id_)


def write_to(stream: TextIO, results: Results, output_format: str) -> None:
    if output_format == "html":
        stream.writelines(html.page(outcome.resolution().to_dict() for _, outcome in results))
        return
    conllu = ConlluWriter()
    for number, (record, outcome) in enumerate(results):
        if output_format == "table":
            console(stream).print(link_table(outcome))
        elif output_format == "jsonl":
            line = json.dumps(outcome.resolution().to_dict(), ensure_ascii=False)
            # Some readers of lines also break at these, which JSON leaves as they are.
            stream.write(line.translate({c: f"\\u{c:04x}" for c in (0x85, 0x2028, 0x2029)}) + "\n")
        elif output_format == "conllu":
            stream.write(conllu(record, outcome))
        elif number == 0:
            stream.write(webanno_writer.write(record, outcome))
        else:
            raise InputError("A WebAnno file holds one document. Give -o a folder, such as out/")


def _noting_replacement(results: Results) -> Iterator[tuple[Record, Outcome]]:
    noted = False
    for record, outcome in results:
        if record.gold and record.gold.antecedents and not noted:
            log.warning("The input has bridging links; the output has the system's in their place.")
            noted = True
        yield record, outcome
