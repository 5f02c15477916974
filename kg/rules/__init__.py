"""Rule files, and their measured precision."""
