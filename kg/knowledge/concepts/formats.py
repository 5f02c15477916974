"""Tell a file of concepts by its name, and read it."""

from itertools import islice
from pathlib import Path

from kg.knowledge.concepts.contents import Contents, Options
from kg.knowledge.concepts.tables import csv_rows, read_table
from kg.support.errors import InputError
from kg.support.files import reading, text_stream

TEXT_TABLES = (".csv", ".tsv", ".tab")
TABLES = (*TEXT_TABLES, ".xlsx", ".xlsm")
RDF = (".ttl", ".owl", ".rdf", ".rdfs", ".xml", ".nt", ".n3", ".nq", ".trig", ".jsonld", ".json")
OBO = ".obo"
MAX_CELL_WORDS = 6  # A table with longer cells may be a corpus.


def unpacked_name(path: Path) -> Path:
    return Path(path.stem if path.suffix.lower() in (".gz", ".xz") else path.name)


def read_concepts(path: Path, options: Options) -> Contents:
    ending = unpacked_name(path).suffix.lower()
    if ending in (*TABLES, ".txt"):
        if options.part_of or options.has_part:
            raise InputError(f"{path}: a table takes --column, not --part-of or --has-part")
        return read_table(path, options)
    if ending not in (*RDF, OBO):
        raise InputError(
            f"{path}: neither a knowledge folder nor a file of concepts, which ends in one of "
            f"{', '.join((*TABLES, *RDF, OBO))}"
        )
    if options.columns:
        raise InputError(f"{path}: only a table takes --column")
    # These libraries are slow to import.
    if ending == OBO:
        from kg.knowledge.concepts.obo import read_obo

        return read_obo(path, options)
    from kg.knowledge.concepts.rdf import read_rdf

    return read_rdf(path, options)


def refuse_concepts(path: Path) -> None:
    """For a place that would read the file as words. A list may be a table of one column."""
    ending = unpacked_name(path).suffix.lower()
    is_concepts = ending in (*TABLES, *RDF, OBO) and ending not in (".xml", ".json")
    if ending in TEXT_TABLES:
        with reading(path), path.open("rb") as raw:
            rows = csv_rows("".join(islice(text_stream(raw, str(path)), 200)), path)
        opening = [[cell for cell in row if cell] for row in rows if any(row)]
        has_short_cells = all(len(c.split()) <= MAX_CELL_WORDS for row in opening for c in row)
        is_concepts = has_short_cells and 2 * sum(len(row) > 1 for row in opening) > len(opening)
    if is_concepts:
        raise InputError(
            f"{path}: this is a table or an ontology, not words or text. Use: kg load {path}"
        )
