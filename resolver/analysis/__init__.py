"""From a text to its markables."""
