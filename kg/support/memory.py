"""Hand freed memory back to the system."""

import ctypes
import sys


def release_freed() -> None:
    """glibc keeps freed pages between live ones, and more of them the longer a process runs."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
