"""A loopback server that speaks both model protocols and does as it is scripted.

    with ModelServer(status(429), answer({"quote": "all leases"})) as server:
        server.configure(monkeypatch, api="anthropic", max_calls=5)   # or subprocess.run(env=server.environment())
        ...
        server.requests[0].text    # what the model was shown; also .system, .body, .headers, .path

Each request takes the next step of `server.script`, and the last step repeats. `answer` takes a JSON value,
a string, or a function from the `Request` to either.
"""

import json
import os
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from holdgraph.llm.servers import known_server

INPUT_TOKENS, OUTPUT_TOKENS = 100, 20


@dataclass
class Request:
    path: str
    headers: dict  # names in lower case
    body: dict

    @property
    def anthropic(self):
        return self.path.endswith("/messages")

    @property
    def system(self):
        return self.body["system"] if self.anthropic else self.body["messages"][0]["content"]

    @property
    def text(self):
        return next(turn["content"] for turn in self.body["messages"] if turn["role"] == "user")

    @property
    def schema(self):
        holder = self.body["output_config"]["format"] if self.anthropic else self.body["response_format"]["json_schema"]
        return holder["schema"]


def envelope(request, text, openai="stop", anthropic="end_turn", **message):
    if request.anthropic:
        blocks = [{"type": "thinking", "thinking": "Reading.", "signature": "s"}, {"type": "text", "text": text}]
        usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
        body = {"type": "message", "role": "assistant", "content": blocks, "stop_reason": anthropic}
    else:
        usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}
        choice = {"index": 0, "message": {"role": "assistant", "content": text, **message}, "finish_reason": openai}
        body = {"object": "chat.completion", "choices": [choice]}
    return json.dumps({"id": "1", "model": request.body["model"], **body, "usage": usage}).encode()


def answer(reply, **ending):
    def step(handler, request):
        value = reply(request) if callable(reply) else reply
        handler.send(200, envelope(request, value if isinstance(value, str) else json.dumps(value), **ending))

    return step


def truncated(reply='{"cut": "sho'):
    return answer(reply, openai="length", anthropic="max_tokens")


def refusal():
    return answer("", anthropic="refusal", refusal="I cannot help with that.")


def tool_call(reply=""):
    return answer(reply, openai="tool_calls", anthropic="tool_use")


def status(code, body=b'{"error": {"message": "scripted"}}', headers=None):
    return lambda handler, request: handler.send(code, body, headers)


def error(code, headers=None, /, **fields):
    return status(code, json.dumps({"error": fields}).encode(), headers)


def silence():
    """Never answers."""
    return lambda handler, request: handler.server.closing.wait()


def hang_up(after=b""):
    return lambda handler, request: handler.wfile.write(after)


def drip(start=b"HTTP/1.0 200 OK\r\n\r\n"):
    """Sends `start`, then a byte now and then for ever, so that no socket ever times out."""

    def step(handler, request):
        handler.wfile.write(start)
        while not handler.server.closing.wait(0.02):
            handler.wfile.write(b" ")

    return step


def huge(start=b"HTTP/1.0 200 OK\r\n\r\n"):
    """A body with no end."""

    def step(handler, request):
        handler.wfile.write(start)
        while not handler.server.closing.is_set():
            handler.wfile.write(b"x" * 65_536)

    return step


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        known = self.path in ("/v1/chat/completions", "/v1/messages")
        step = self.server.next_step(request)
        try:
            (step if known else status(404))(self, request)
        except ConnectionError:
            self.close_connection = True  # the client gave up, as it should

    def send(self, code, body, headers=None):
        self.send_response(code)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class ModelServer(ThreadingHTTPServer):
    def __init__(self, *script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = list(script)
        self.requests = []
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self._lock = threading.Lock()

    def __enter__(self):
        known_server.cache_clear()  # an earlier server may have had this port
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def next_step(self, request):
        with self._lock:
            self.requests.append(request)
            return self.script.pop(0) if len(self.script) > 1 else (self.script or [status(500)])[0]

    def variables(self, api="openai", **settings):
        """The variables that point Holdgraph here, with no pause between retries."""
        settings = {"api": api, "url": self.url, "backoff": 0, "timeout": 20} | settings
        return {"HOLDGRAPH_MODEL": "scripted"} | {f"HOLDGRAPH_MODEL_{k.upper()}": str(v) for k, v in settings.items()}

    def environment(self, api="openai", **settings):
        """A whole environment for a child process."""
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("HOLDGRAPH_MODEL")}
        return inherited | self.variables(api, **settings)

    def configure(self, monkeypatch, api="openai", **settings):
        unconfigure(monkeypatch)
        for name, value in self.variables(api, **settings).items():
            monkeypatch.setenv(name, value)


def unconfigure(monkeypatch):
    """Whatever model the developer uses must never be called by a test."""
    for name in list(os.environ):
        if name.startswith("HOLDGRAPH_MODEL") or name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
            monkeypatch.delenv(name)
