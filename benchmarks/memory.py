"""Whether memory stays flat: python benchmarks/memory.py CORPUS [MILLIONS [REQUESTS]]

CORPUS is English text, a paragraph a line, which is cut into documents of about 900 words. One
`resolve` stores MILLIONS of words (default 8) in a new embedded store. Then one `resolve serve`
answers REQUESTS (default 2,000) of about 100 words, and stores every other one.
"""

import json
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import httpx
from speed import BIN

from kg.support.files import read_text

DOCUMENT, REQUEST = 900, 100  # words


def texts(corpus: str, size: int) -> Iterator[str]:
    paragraphs, words = [], 0
    for line in read_text(Path(corpus)).split("\n"):
        paragraphs.append(line)
        if (words := words + len(line.split())) >= size:
            yield "\n\n".join(paragraphs)
            paragraphs, words = [], 0


def report(label: str, process: subprocess.Popen) -> None:
    status = dict(
        x.split(":") for x in Path(f"/proc/{process.pid}/status").read_text().splitlines()
    )
    print(f"peak after {label}: {int(status['VmHWM'].split()[0]) / 1e3:.0f} MB", flush=True)


def long_run(corpus: str, millions: int, scratch: Path) -> None:
    with (scratch / "texts.jsonl").open("w") as file:
        # More than is measured, so that the process is still there at the last figure.
        for text in islice(texts(corpus, DOCUMENT), (millions + 1) * 10**6 // DOCUMENT):
            print(json.dumps({"text": text, "language": "en"}), file=file)
    command = [BIN / "resolve", file.name, "--format", "jsonl", "--db", scratch / "run.lbug"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        words = 0
        for million in range(1, millions + 1):
            while words < million * 10**6:
                words += len(json.loads(process.stdout.readline())["text"].split())
            report(f"{million}M words", process)
        process.kill()


def long_service(corpus: str, requests: int, scratch: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [BIN / "resolve", "serve", "--port", str(port), "--db", scratch / "serve.lbug"]
    with subprocess.Popen(command) as process:
        time.sleep(1)
        transport = httpx.HTTPTransport(retries=10)
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", transport=transport) as client:
            for number, text in enumerate(islice(texts(corpus, REQUEST), requests), 1):
                body = {"text": text, "id": str(number), "store": number % 2 == 0, "language": "en"}
                client.post("/api/resolve", json=body, timeout=600).raise_for_status()
                if number % (requests // 8) == 0:
                    report(f"{number} requests", process)
        process.terminate()


def main(corpus: str, millions: str = "8", requests: str = "2000") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        if int(millions):
            long_run(corpus, int(millions), Path(scratch))
        if int(requests):
            long_service(corpus, int(requests), Path(scratch))


if __name__ == "__main__":
    main(*sys.argv[1:])
