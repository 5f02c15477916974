"""Users' queries, and showing their results."""
