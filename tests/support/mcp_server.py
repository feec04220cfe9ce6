"""An MCP server that misbehaves on request: over stdio when run, over HTTP as `HttpServer` or `SseServer`.

It is written without the SDK, so that it starts at once and can break the protocol.
"""

import json
import os
import queue
import subprocess
import sys
import threading
import uuid
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOOLS = [{"name": "echo", "description": "Says it back.", "inputSchema": {"type": "object"}}]
ERA = os.environ.get("MCP_ERA")
"""An "old" server dies of discovery, and a "new" one has no handshake."""
held, released = threading.Event(), threading.Event()


def answer(request, tools, surroundings):
    """The line that answers a request."""
    params = request.get("params", {})
    match request["method"]:
        case "server/discover" if ERA == "old":
            os._exit(1)
        case "server/discover" if ERA == "new":
            result = {"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}}}
        case "initialize" if ERA != "new":
            info = {"name": "unruly", "version": "1"}
            result = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": info}
        case "tools/list":
            result = {"tools": tools}
        case "tools/call" if params["name"] == "garble":
            return f'{{"jsonrpc": "2.0", "id": {request["id"]}, "result": {{oops'
        case "tools/call" if params["name"] == "return":
            result = params["arguments"]
        case "tools/call":
            text = run(params["name"], params.get("arguments", {}), surroundings)
            result = {"content": [{"type": "text", "text": text}], "isError": params["name"] == "fail"}
        case _:
            error = {"code": -32601, "message": "No such method"}
            return json.dumps({"jsonrpc": "2.0", "id": request["id"], "error": error})
    if ERA == "new":
        result |= {"resultType": "complete", "ttlMs": 0, "cacheScope": "private"}
    if params.get("arguments", {}).get("id_last"):
        return json.dumps({"result": result, "jsonrpc": "2.0", "id": request["id"]})
    return json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result})


def run(name, arguments, surroundings):
    match name:
        case "pid":
            return str(os.getpid())
        case "spawn":
            return str(subprocess.Popen(["sleep", "600"]).pid)
        case "surroundings" | "fail":
            return json.dumps(surroundings)
        case "flood":
            return "x" * 50_000_000
        case "hold":
            held.set()
            released.wait()
        case "await_hold":
            held.wait()
        case "release":
            released.set()
        case "babble":
            print("not JSON\n" * arguments["lines"], end="", flush=True)
        case "die":
            print("dying with", os.environ.get("KEY"), file=sys.stderr, flush=True)
            os._exit(3)
    return arguments.get("text", "done")


class HttpServer(ThreadingHTTPServer):
    """Use as a context manager. `tools`, `sessions`, `status`, `streams` and `forgotten` may be changed."""

    def __init__(self, handler=None):
        super().__init__(("127.0.0.1", 0), handler or Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/mcp"
        self.tools, self.sessions, self.status, self.streams = TOOLS, set(), 200, False
        self.forgotten = 404

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        session = self.headers["Mcp-Session-Id"]
        if request["method"] == "initialize":
            self.server.sessions.add(session := uuid.uuid4().hex)
        if session and session not in self.server.sessions:
            self.reply(self.server.forgotten, "No valid session ID provided")
        elif "id" not in request:
            self.reply(202)
        elif request.get("params", {}).get("name") != "die":
            line = answer(request, self.server.tools, {"path": self.path, **self.headers})
            kind = "text/event-stream" if self.server.streams else "application/json"
            headers = {"Content-Type": kind} | ({"Mcp-Session-Id": session} if session else {})
            self.reply(self.server.status, f"data: {line}\n\n" if self.server.streams else line, headers)

    def do_GET(self):
        self.reply(405)

    def do_DELETE(self):
        self.server.sessions.discard(self.headers["Mcp-Session-Id"])
        self.reply(200)

    def reply(self, status, body="", headers=None):
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in (headers or {}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


class SseServer(HttpServer):
    """The older transport. `endpoint` and `status` may be changed."""

    def __init__(self):
        super().__init__(SseHandler)
        self.url = self.url.replace("/mcp", "/sse")
        self.endpoint, self.status, self.lines = "/messages", 202, queue.Queue()

    def __exit__(self, *error):
        self.lines.put(None)
        super().__exit__(*error)


class SseHandler(Handler):
    def do_GET(self):
        self.server.lines.put(None)
        lines = self.server.lines = queue.Queue()
        self.reply(
            200, f"event: endpoint\ndata: {self.server.endpoint}\n\n", {"Content-Type": "text/event-stream"}
        )
        with suppress(ConnectionError):
            for line in iter(lines.get, None):
                self.wfile.write(f"event: message\ndata: {line}\n\n".encode())

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/messages":
            return self.reply(307, headers={"Location": "/messages/"})
        status = self.server.status if self.path == "/messages/" else 405
        if status == 202 and "id" in request:
            dies = request.get("params", {}).get("name") == "die"
            self.server.lines.put(None if dies else answer(request, self.server.tools, dict(self.headers)))
        return self.reply(status)


def serve_stdio():
    lock = threading.Lock()

    def respond(request):
        line = answer(request, TOOLS, dict(os.environ))
        with lock:
            print(line, flush=True)

    for request in map(json.loads, sys.stdin):
        if request.get("params", {}).get("name") == "freeze":
            threading.Event().wait()
        if "id" in request:
            threading.Thread(target=respond, args=(request,), daemon=True).start()


if __name__ == "__main__":
    serve_stdio()
