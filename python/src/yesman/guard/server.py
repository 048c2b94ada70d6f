"""Carries requests and replies over HTTP on loopback, for a stack's `url`."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Empty, SimpleQueue
from typing import Any

from ..protocol import Json

_LARGEST_REQUEST = 256 << 20
# yesman answers a question at once, so after this many seconds it has gone.
_LONGEST_ANSWER = 5


class _Posted(dict[str, Any]):
    """A request, and the way back to the connection that waits for its reply."""

    reply: SimpleQueue[bytes]


class Server(ThreadingHTTPServer):
    """Its threads only carry bytes. The guard's functions all run on the main thread."""

    request_queue_size = 128

    def __init__(self, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.posted: SimpleQueue[Json] = SimpleQueue()
        self.url = f"http://127.0.0.1:{self.server_port}/"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def receive(self, patient: bool) -> list[Json] | None:
        try:
            return [self.posted.get(timeout=None if patient else _LONGEST_ANSWER)]
        except Empty:
            return None

    def send(self, replies: list[tuple[Json, bytes]]) -> None:
        for request, line in replies:
            assert isinstance(request, _Posted)
            request.reply.put(line)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1
    server: Server

    def do_POST(self) -> None:
        try:
            request = self._read()
        except (ValueError, RecursionError) as error:
            self.close_connection = True
            return self._write(400, json.dumps({"error": f"bad request: {error}"}).encode())
        request.reply = SimpleQueue()
        self.server.posted.put(request)
        self._write(200, request.reply.get())

    def _read(self) -> _Posted:
        # Any web page can make a browser post to loopback, and a browser then names the page.
        if "Origin" in self.headers:
            raise ValueError("it comes from a web page")
        length = int(self.headers.get("Content-Length", 0))
        if not 0 < length <= _LARGEST_REQUEST:
            raise ValueError(f"Content-Length must be from 1 to {_LARGEST_REQUEST}")
        request = json.loads(self.rfile.read(length))
        if not isinstance(request, dict) or not isinstance(request.get("slot", 0), int):
            raise ValueError("it is not a JSON object with a whole number as its `slot`")
        return _Posted(request)

    def _write(self, status: int, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass
