"""The compound splitter against a model-labelled sample: python benchmarks/compounds.py"""

from collections import Counter
from pathlib import Path

from kg.languages.lemmas import lemma_key

if __name__ == "__main__":
    results: Counter[tuple[str, str]] = Counter()
    for line in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            parts = line.split("|")
            word = "".join(parts)
            heads = {"".join(parts[at:]) for at in range(len(parts) > 1, len(parts))}
            key = lemma_key("de", word)
            verdict = "right" if key in heads else "left whole" if key == word else "wrong"
            results["compounds" if len(parts) > 1 else "simple nouns", verdict] += 1
    for (kind, verdict), count in sorted(results.items()):
        print(f"{kind:<14}{verdict:<12}{count}")
