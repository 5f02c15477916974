"""Who is who across documents. docs/identities.md gives the method."""
