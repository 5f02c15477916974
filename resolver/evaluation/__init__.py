"""Score systems against annotated corpora, and train them."""

SETTINGS = ("raw", "markables", "anaphors")
