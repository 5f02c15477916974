"""The local explorer: a JSON API and a page on it."""
