"""Readers for documents that have no linguistic annotation. Each imports its library late."""
