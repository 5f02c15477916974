"""Cypher proposes candidates, and a learned judge decides among them."""
