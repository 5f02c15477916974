"""The formats that bridgegraph reads and writes."""

INPUT_FORMATS = (
    *("text", "jsonl", "conllu", "webanno", "conll2012", "isnotes", "conllua"),
    *("csv", "tsv", "xlsx", "html", "markdown", "eml", "srt", "vtt", "docx", "pdf"),
)
OUTPUT_FORMATS = ("table", "jsonl", "conllu", "webanno", "html", "enriched", "chunks", "conllua")
