"""The formats that bridgegraph reads and writes."""

INPUT_FORMATS = ("text", "jsonl", "conllu", "webanno", "conll2012", "isnotes")
OUTPUT_FORMATS = ("table", "jsonl", "conllu", "webanno", "html", "enriched", "chunks")
