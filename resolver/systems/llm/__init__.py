"""`--system llm`: a language model reads the text too, and its links are mixed with the judge's."""
