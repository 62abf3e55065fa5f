"""Damaged frames at tables in play. The fixtures fail a test whose server logs a traceback."""

import asyncio
import json
from collections import Counter
from itertools import count
from random import Random

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tests.clients.python.contract import match_at
from tests.fuzz.mutations import damaged
from tests.protocol.conformance import validator
from threerows_domain.audit import audit
from threerows_protocol.codes import STATUSES

HOUSE_RULES = {"east-west": None, "chinese-poker": {"fouls": "penalize", "surrender": 2, "naturals": "classic"}}
SOAK = [pytest.mark.slow, pytest.mark.timeout(900)]


class Fuzzer:
    """One player's socket, opened again whenever the server closes it."""

    def __init__(self, random, url, token, outcomes):
        self.random, self.url, self.token, self.outcomes = random, url, token, outcomes
        self.socket = self.view = None
        self.ids = count()

    async def step(self):
        try:
            await asyncio.wait_for(self._command() if self.socket else self._hello(), 30)
        except ConnectionClosed as closed:
            allowed = (1007, 1009) if self.view else (1007, 1009, 4400, 4401)
            assert closed.rcvd and closed.rcvd.code in allowed, closed
            self.outcomes[closed.rcvd.code] += 1
            await self.close()

    async def close(self):
        if self.socket:
            await self.socket.close()
        self.socket = self.view = None

    async def _hello(self):
        self.socket = await connect(self.url)
        hello = {"type": "hello", "token": self.token, "after": self.random.choice([0, 2, 99]), "mark": "old"}
        await self._send(hello, damage=0.5)
        assert (await self._receive())["type"] == "welcome"

    async def _command(self):
        others = [{"type": kind} for kind in ("join", "leave", "rematch", "declare", "surrender", "ping", "hello")]
        others += [{"type": "add_bot", "level": "easy"}, {"type": "place", "card": "Ah", "row": 1}]
        command = self.random.choice(self.view["legal"] * 4 + others)
        await self._send(command | {"id": f"c{next(self.ids)}"}, damage=0.8)
        # Always refused, and answered after the frame before it.
        await self._send({"type": "place", "id": "fence", "card": "Zz", "row": 0}, damage=0)
        answers = []
        while (frame := await self._receive()).get("id") != "fence":
            if "ack" in frame or frame["type"] == "error":
                answers.append(frame.get("code", "ack"))
        assert len(answers) <= 1
        self.outcomes.update(answers)
        if self.random.random() < 0.03:
            await self.close()

    async def _send(self, plain, damage):
        sent = damaged(self.random, plain) if self.random.random() < damage else json.dumps(plain).encode()
        await self.socket.send(sent, text=True)

    async def _receive(self):
        frame = json.loads(await self.socket.recv())
        validator("ServerFrame").validate(frame)
        assert frame.get("code", "bad_request") in STATUSES, frame
        self.view = frame.get("view", self.view)
        return frame


@pytest.mark.parametrize("game", HOUSE_RULES)
@pytest.mark.parametrize(("seed", "steps"), [(0, 300), *(pytest.param(seed, 5000, marks=SOAK) for seed in (1, 2))])
async def test_damaged_frames_get_refusals_and_disturb_nothing(server, game, seed, steps):
    random, outcomes = Random(seed), Counter()
    async with match_at(server) as bystander, match_at(server, game, hands=1000, options=HOUSE_RULES[game]) as match:
        before = await bystander.log()
        url = f"{server.url.replace('http', 'ws')}/v1/tables/{match.table}/socket"
        fuzzers = [Fuzzer(random, url, token, outcomes) for token in (match.client.token, match.guest)]
        try:
            for _ in range(steps):
                await random.choice(fuzzers).step()
        finally:
            for fuzzer in fuzzers:
                await fuzzer.close()
        assert audit(await match.log()).fault is None
        assert await bystander.log() == before
    print(outcomes)
    assert {"ack", "bad_request", 4400} <= set(outcomes)
