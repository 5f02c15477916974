"""A warm call with ten words: python benchmarks/single_call.py EARLIER_CHECKOUT [NEO4J_URI]

The two versions take turns, each in its own process, and the medians are compared.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

CALLS = """
import json, sys, time
from bridgegraph import Resolver
seconds = []
with Resolver(sys.argv[1], store=sys.argv[2] == "True") as resolver:
    for number in range(25):
        started = time.perf_counter()
        text = "We rented a house in Leeds. The roof leaked badly."
        assert resolver.resolve(text, id=str(time.time_ns())).links
        seconds.append(time.perf_counter() - started)
print(json.dumps(seconds[5:]))
"""


def timed(checkout: Path, db: str, store: bool) -> list[float]:
    command = [sys.executable, "-c", CALLS, db, str(store)]
    environment = os.environ | {"PYTHONPATH": str(checkout), "OPENBLAS_NUM_THREADS": "1"}
    return json.loads(subprocess.check_output(command, cwd=checkout, env=environment))


def main(earlier: str, neo4j: str = "") -> None:
    checkouts = Path(earlier).resolve(), Path(__file__).resolve().parent.parent
    with tempfile.TemporaryDirectory() as folder:
        for store in (False, True):
            runs = [[], []]
            for _ in range(2):
                for at, checkout in enumerate(checkouts):
                    runs[at] += timed(checkout, f"{folder}/{at}.lbug", store)
            old, new = (1000 * median(own) for own in runs)
            print(f"store={store}: {old:.0f} ms before, {new:.0f} ms now, {old / new:.1f} x")
            if neo4j:
                print(f"  on Neo4j: {1000 * median(timed(checkouts[1], neo4j, store)):.0f} ms now")


if __name__ == "__main__":
    main(*sys.argv[1:])
