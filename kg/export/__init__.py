"""The links as linked data and as a network."""

FORMATS = ("turtle", "ntriples", "jsonld", "graphml")
BASE = "https://example.org/bridgegraph/"
