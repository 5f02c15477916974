"""A server on loopback that speaks OpenAI's protocol, and answers or fails as a test tells it."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# The heads that it links, wherever it is shown both.
KNOWN = {"roof": "house", "Keller": "Haus", "mast": "ship", "tyres": "car", "zorp": "blick"}


def numbers(body):
    """For each head in a request, its last number."""
    message = json.loads(body["messages"][-1]["content"])
    shown = " ".join(
        [*message.get("earlier_phrases", ()), message.get("context", ""), message["text"]]
    )
    return {word: int(number) for word, number in re.findall(r"(\w+)#(\d+)", shown)}


def link(anaphor, antecedent, **changes):
    labels = {"probability": 0.9, "relation": "part", "preposition": "on"}
    return {"anaphor": anaphor, "antecedent": antecedent} | labels | changes


def known_links(body):
    shown, text = numbers(body), json.loads(body["messages"][-1]["content"])["text"]
    return [link(shown[a], shown[c]) for a, c in KNOWN.items() if f"{a}#" in text and c in shown]


def completion(body, content=None, finish_reason="stop", prompt_tokens=None):
    content = {"links": known_links(body)} if content is None else content
    message = {
        "role": "assistant",
        "content": content if isinstance(content, str) else json.dumps(content),
    }
    tokens = prompt_tokens or sum(len(part["content"]) for part in body["messages"]) // 3
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return {"choices": [choice], "usage": {"prompt_tokens": tokens}}


class StandIn(ThreadingHTTPServer):
    """`reply` takes a request's body, and gives a completion, or a status and a message."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}/v1"
        self.reply, self.bodies, self.keys = completion, [], []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client that has timed out is gone when the answer comes."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.bodies.append(body)
        self.server.keys.append(self.headers["Authorization"])
        status, reply = 200, self.server.reply(body)
        if isinstance(reply, tuple):
            status, reply = reply[0], {"error": {"message": reply[1]}}
        data = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Retry-After-Ms", "1")
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
