"""Clients that ask too much of the rig's own server. Each checks its answers, and gives its longest wait in seconds."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection
from time import perf_counter
from typing import NamedTuple

from msgspec import json
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode
from websockets.sync.client import ClientConnection, connect

_HOST = "127.0.0.1"
_SOURCE = ("127.0.0.2", 0)  # still loopback, but limited apart from the well-behaved players
_OVERSIZED = 16 * 1024 * 1024
_TIMEOUT = 60

# websockets logs a traceback when a connection is reset in the middle of a send, which is expected here.
logging.getLogger("websockets.client").setLevel(logging.CRITICAL)


class Venue(NamedTuple):
    """The rig's server, a finished table of 1,000 hands on it, and a player's token."""

    port: int
    table: str
    token: str

    def http(self) -> "closing[HTTPConnection]":
        return closing(HTTPConnection(_HOST, self.port, _TIMEOUT, _SOURCE))

    def socket(self) -> ClientConnection:
        url = f"ws://{_HOST}:{self.port}/v1/tables/{self.table}/socket"
        socket = connect(url, source_address=_SOURCE, proxy=None, compression=None, max_queue=None, ping_interval=None)
        socket.send(json.encode({"type": "hello", "token": self.token}), text=True)
        socket.recv(_TIMEOUT)
        return socket


def request_flood(venue: Venue) -> float:
    body = json.encode({"game": "east-west", "hands": [["Ah", "Kh", "Qh", "Jh", "Th"]] * 6})

    def flood() -> float:
        with venue.http() as http:
            return max(_post(http, "/v1/rank", body, {200, 429}) for _ in range(100))

    return _together(32, flood)


def command_flood(venue: Venue) -> float:
    """A socket may be answered or closed as overloaded; what counts is the longest silence."""

    def flood() -> float:
        longest, count = 0.0, 2500
        with venue.socket() as socket:
            try:
                for number in range(count):
                    socket.send(json.encode({"type": "place", "id": str(number), "card": "Ah", "row": 0}), text=True)
                while count:
                    started = perf_counter()
                    count -= json.decode(socket.recv(_TIMEOUT))["type"] == "error"
                    longest = max(longest, perf_counter() - started)
            except ConnectionClosed as closed:
                assert closed.rcvd and closed.rcvd.code == 1013, closed
        return longest

    return _together(4, flood)


def oversized_bodies(venue: Venue) -> float:
    body = b" " * _OVERSIZED

    def send() -> float:
        with venue.http() as http:
            return _post(http, "/v1/players", body, {413, 429})

    return _together(16, send)


def oversized_frames(venue: Venue) -> float:
    frame = Frame(Opcode.TEXT, b" " * _OVERSIZED).serialize(mask=True)  # once, or the masking would be timed

    def send() -> float:
        with venue.socket() as socket:
            started = perf_counter()
            with suppress(OSError):  # the server hangs up before the end
                socket.socket.sendall(frame)
            try:
                while True:
                    socket.recv(_TIMEOUT)
            except ConnectionClosed as closed:
                # Closing with the rest unread resets the connection, which can overtake the close frame.
                assert closed.rcvd is None or closed.rcvd.code == 1009, closed
            return perf_counter() - started

    return _together(16, send)


def log_downloads(venue: Venue) -> float:
    def download() -> float:
        with venue.http() as http:
            started = perf_counter()
            http.request("GET", f"/v1/tables/{venue.table}/log")
            answer = http.getresponse()
            first = answer.read(1)
            waited = perf_counter() - started
            assert (first + answer.read()).count(b'"hand_ended"') == 1000, answer.status
            return waited

    return _together(4, download)


CLIENTS: dict[str, Callable[[Venue], float]] = {
    "Four downloads of a 1,000-hand log, slowest first byte": log_downloads,
    "3,200 requests on 32 connections, slowest answer": request_flood,
    "16 bodies of 16 MiB, slowest refusal": oversized_bodies,
    "16 frames of 16 MiB, slowest close": oversized_frames,
    "10,000 refused commands on four sockets, longest silence": command_flood,
}


def _post(http: HTTPConnection, path: str, body: bytes, expected: set[int]) -> float:
    started = perf_counter()
    with suppress(BrokenPipeError, ConnectionResetError):  # the server may answer without reading it all
        http.request("POST", path, body, {"content-type": "application/json"})
    answer = http.getresponse()
    text = answer.read()
    assert answer.status in expected, (answer.status, text)
    return perf_counter() - started


def _together(count: int, client: Callable[[], float]) -> float:
    with ThreadPoolExecutor(count) as threads:
        return max(threads.map(lambda _: client(), range(count)))
