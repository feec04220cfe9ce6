"""An OpenAI-compatible server whose every answer the test dictates, piece by piece.

    reply = model_server.expect("capital of France")
    ann.prompt(thread, "What is the capital of France?")
    reply.send("Par")
    ...  # the answer is now half written, for as long as the test likes
    reply.send("is").finish()

Steps may be given before the request arrives. A request that nobody expects is answered at once.
"""

import json
import queue
import re
import select
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

CHAT_MODEL = "scripted"
SUMMARY_MODEL = "scripted-summary"
DEFAULT_ANSWER = "A short answer."
DEFAULT_SUMMARY = "A short summary"
PATIENCE = 20
TOPICS = ("holiday|vacation", "boiler|heating", "parcel|shipment")


def meaning_of(text):
    """An embedding in which texts are alike if they share a topic."""
    return [float(bool(re.search(topic, text.lower()))) for topic in TOPICS]


class Reply:
    """The answer to one request. `request` is its JSON body and `headers` its headers, once asked."""

    def __init__(self, marker="", model=None):
        self.marker, self.model = marker, model
        self.request = self.headers = None
        self.asked, self.closed = threading.Event(), threading.Event()
        self.steps = queue.Queue()
        self._calls = 0

    def matches(self, request):
        if self.model != request["model"] and (self.model or request["model"] == SUMMARY_MODEL):
            return False
        prompts = [message["content"] for message in request["messages"] if message["role"] == "user"]
        last = prompts[-1] if prompts else ""
        return self.marker in (last if isinstance(last, str) else "".join(p.get("text", "") for p in last))

    def send(self, text):
        return self._delta({"content": text})

    def think(self, text):
        return self._delta({"reasoning_content": text})

    def call(self, name, arguments):
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        call = {"index": self._calls, "id": f"call_{uuid.uuid4().hex[:8]}", "type": "function"}
        self._calls += 1
        return self._delta({"tool_calls": [call | {"function": {"name": name, "arguments": text}}]})

    def raw(self, text):
        """Writes to the stream exactly this."""
        self.steps.put(("write", text))
        return self

    def finish(self, reason=None):
        self._delta({}, reason or ("tool_calls" if self._calls else "stop"))
        return self.raw("data: [DONE]\n\n").cut()

    def cut(self):
        """Ends the stream where it is."""
        self.steps.put(("end", None))
        return self

    def fail(self, status, message="The scripted model refused.", headers=None):
        """An HTTP error; or, after the first piece, an error inside the stream."""
        self.steps.put(("fail", (status, message, headers or {})))
        return self

    def wait_asked(self):
        assert self.asked.wait(PATIENCE), f"the model was never asked about {self.marker!r}"
        return self

    def wait_closed(self):
        """Waits until the site hangs up on an unfinished answer."""
        assert self.closed.wait(PATIENCE), f"the request about {self.marker!r} was never closed"
        return self

    def _delta(self, delta, reason=None):
        choice = {"index": 0, "delta": delta, "finish_reason": reason}
        return self.raw(f"data: {json.dumps({'object': 'chat.completion.chunk', 'choices': [choice]})}\n\n")


class ModelServer(ThreadingHTTPServer):
    """Use as a context manager. `url` is the base URL, and `requests` holds every request's body."""

    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.stopping = threading.Event()
        self._expected = []
        self._lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.stopping.set()
        self.shutdown()
        self.server_close()

    def expect(self, marker, model=None):
        """Scripts the next request whose last user message contains `marker`.

        Titles and summaries are matched only with `model=SUMMARY_MODEL`.
        """
        reply = Reply(marker, model)
        with self._lock:
            self._expected.append(reply)
        return reply

    def reply_to(self, request):
        with self._lock:
            self.requests.append(request)
            for reply in self._expected:
                if reply.matches(request):
                    self._expected.remove(reply)
                    return reply
        return Reply().send(DEFAULT_SUMMARY if request["model"] == SUMMARY_MODEL else DEFAULT_ANSWER).finish()


class Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True
    streaming = False

    def do_GET(self):
        self.send_json(200, {"object": "list", "data": [{"id": CHAT_MODEL}, {"id": SUMMARY_MODEL}]})

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.endswith("/embeddings"):
            return self.embed(request)
        reply = self.server.reply_to(request)
        reply.request, reply.headers = request, self.headers
        reply.asked.set()
        try:
            self.play(reply)
        except ConnectionError:
            reply.closed.set()
        return None

    def embed(self, request):
        if request["model"] == "refused":
            return self.send_json(401, {"error": {"message": self.headers["Authorization"]}})
        data = [{"index": n, "embedding": meaning_of(text)} for n, text in enumerate(request["input"])]
        return self.send_json(200, {"object": "list", "data": data, "model": request["model"]})

    def play(self, reply):
        while not self.server.stopping.is_set():
            try:
                step, value = reply.steps.get(timeout=0.02)
            except queue.Empty:
                if select.select([self.connection], [], [], 0)[0] and not self.connection.recv(1):
                    raise ConnectionResetError from None
                continue
            if step == "fail":
                status, message, headers = value
                error = {"error": {"message": message, "code": status}}
                if self.streaming:
                    self.stream(f"data: {json.dumps(error)}\n\n")
                else:
                    self.send_json(status, error, headers)
                return
            self.stream(value or "")
            if step == "end":
                return

    def stream(self, text):
        if not self.streaming:
            self.streaming = True
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
        self.wfile.write(text.encode())

    def send_json(self, status, value, headers=None):
        body = json.dumps(value).encode()
        self.send_response(status)
        for name, text in {
            "Content-Type": "application/json",
            "Content-Length": len(body),
            **(headers or {}),
        }.items():
            self.send_header(name, str(text))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
