"""Where decisions land after edits: python benchmarks/anchors.py FOLDER_OF_TEXTS

It takes the seeded edits of the tests, which have the method, to texts of your choice.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from edits import EDITS, outcomes  # noqa: E402

if __name__ == "__main__":
    texts = [path.read_text("utf-8") for path in sorted(Path(sys.argv[1]).glob("*.txt"))]
    for name in EDITS:
        counts = outcomes(texts, name, rounds=20)
        shares = ", ".join(f"{what} {100 * n / counts.total():.3f}%" for what, n in counts.items())
        print(f"{name}: {counts.total():,} phrases; {shares}")
