"""Measure the rules, and fit the systems that learn."""

ADAPTATIONS = ("continue", "recalibrate")
