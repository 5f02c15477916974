"""The way of documents through analysis, the store and a system."""
