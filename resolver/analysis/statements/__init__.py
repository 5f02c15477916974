"""Read who did what from a document's trees. `finding.find_statements` is the way in."""
