"""Lexicons, ratios and connectivity: building them, their folder, and loading it."""
