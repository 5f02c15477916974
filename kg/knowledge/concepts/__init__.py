"""A user's own knowledge: parts lists and ontologies. docs/own-knowledge.md is its manual."""
