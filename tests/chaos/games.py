"""The load: groups of four friends, each playing one table after another."""

import asyncio
from collections.abc import Sequence
from random import Random

from tests.chaos.client import Client, send_by_http
from tests.chaos.history import History, Json, Player, TableHistory
from tests.chaos.nodes import Nodes
from tests.chaos.one_socket import OneSocket


class Group:
    def __init__(self, nodes: Nodes, history: History, random: Random) -> None:
        self._nodes, self._history, self._random = nodes, history, random
        self._players: list[Player] = []
        self._hosted = 0

    async def register(self) -> None:
        self._players = []
        for number in range(4):
            made = await self._nodes.post("/v1/players", None, {"name": f"Player {number}"})
            self._players.append(Player(made["id"], made["name"], made["token"]))
        self._history.players += self._players

    async def east_west(self) -> None:
        table = await self._host(game="east-west", hands=self._random.randint(1, 16))
        await self._seat(table, self._players[:2])
        await self._play(table, self._players[:2])

    async def chinese_poker(self) -> None:
        """All seats move at once, through different nodes, so their appends race."""
        players = self._players[: self._random.randint(2, 4)]
        table = await self._host(game="chinese-poker", seats=len(players), hands=self._random.randint(1, 30))
        await self._seat(table, players)
        await self._play(table, players)

    async def open_face(self, game: str) -> None:
        """Each move leads to a deal that only one seat may see."""
        players = self._players[: self._random.randint(2, 3)]
        table = await self._host(game=game, seats=len(players), hands=self._random.randint(1, 12))
        await self._seat(table, players)
        await self._play(table, players)

    async def against_a_bot(self) -> None:
        """This ends only if some node makes the bot's moves."""
        table = await self._host(game="east-west", bot_pace="instant")
        await self._send(table, self._players[0], {"type": "add_bot", "id": "bot", "level": "easy"})
        await self._seat(table, self._players[:1])
        await self._play(table, self._players[:1])

    async def against_the_clock(self) -> None:
        """One seat never moves, so this ends only if some node runs the clock."""
        table = await self._host(game="east-west", turn_seconds=1)
        await self._seat(table, self._players[:2])
        await self._play(table, self._players[:2], idle=self._players[1])

    async def quick_match(self) -> None:
        """Rated, which fills the leaderboard. Only one group asks, so its players meet each other."""
        players, body = self._random.sample(self._players, 2), {"game": "east-west"}
        tables = [(await self._nodes.post("/v1/quick-match", player, body))["table"] for player in players]
        if tables[0] != tables[1]:
            self._history.violations.append(f"Two players who asked in turn were seated apart, at {tables}")
            return
        await self._play(self._history.add_table(tables[0]), players)

    async def tournament(self) -> None:
        """This ends only if, round after round, some node pairs it, makes its tables and counts their results."""
        self._hosted += 1
        host, format = self._players[0], self._random.choice([{"format": "round-robin"}, {"rounds": 3}, {"seats": 3}])
        patient = {"turn_seconds": 3600, "show_seconds": 3600, "bot_pace": "instant"}
        settings = {"name": "Cup", "game": "chinese-poker", "hands": 3, **patient, **format}
        view = await self._nodes.post("/v1/tournaments", host, settings, key=f"tournament-{self._hosted}")
        self._history.tournaments.append(view["tournament"])
        path, join = f"/v1/tournaments/{view['tournament']}", {"type": "join", "id": "join"}
        await asyncio.gather(*(self._nodes.post(f"{path}/commands", player, join) for player in self._players))
        for command in ({"type": "add_bot", "id": "bot", "level": "easy"}, {"type": "start", "id": "start"}):
            await self._nodes.post(f"{path}/commands", host, command)
        played = 0
        while (view := await self._nodes.get(path))["status"] != "ended":
            if view["round"] == played:
                await asyncio.sleep(0.1)
                continue
            played = view["round"]
            async with asyncio.TaskGroup() as tables:
                for pairing in view["pairings"]:
                    tables.create_task(self._play_pairing(pairing))

    async def _play_pairing(self, pairing: Json) -> None:
        table = self._history.add_table(pairing["table"])
        players = [player for player in self._players if player.id in pairing["players"]]
        join = {"type": "join", "id": "join", "entropy": f"{self._random.getrandbits(64):x}"}
        await asyncio.gather(*(self._send(table, player, join) for player in players))
        await self._play(table, players)

    async def challenges(self) -> None:
        """The guest plays three tables on one socket, and this ends only if that socket tells of each invitation."""
        host, guest = self._players[:2]
        online = OneSocket(self._nodes, self._history, guest)

        async def challenge() -> None:
            await asyncio.sleep(self._random.random())
            table = await self._host(game="east-west", hands=self._random.randint(1, 3), invited=[guest.id])
            await online.told[table.id].wait()
            self._history.counts["invitations"] += 1
            await self._seat(table, [host, guest])
            guests = Client(self._nodes, self._history, table, guest, Random(self._random.random()), False)
            await asyncio.gather(guests.follow(online.channel), self._play(table, [host]))

        async with asyncio.TaskGroup() as tasks:
            staying = tasks.create_task(online.stay_online())
            await asyncio.wait([tasks.create_task(challenge()) for _ in range(3)])
            staying.cancel()

    async def _host(self, **settings: object) -> TableHistory:
        self._hosted += 1
        view = await self._nodes.post("/v1/tables", self._players[0], settings, key=f"table-{self._hosted}")
        return self._history.add_table(view["table"])

    async def _seat(self, table: TableHistory, players: Sequence[Player]) -> None:
        if len(players) > 1:
            # The rules would stop a move from being made twice, but not a join after a leave: only its id can.
            visit = {"type": "join", "id": "visit", "entropy": "visit"}
            for command in (visit, {"type": "leave", "id": "leave"}, visit):
                await self._send(table, players[0], command)
        join = {"type": "join", "id": "join", "entropy": f"{self._random.getrandbits(64):x}"}
        await asyncio.gather(*(self._send(table, player, join) for player in players))

    async def _send(self, table: TableHistory, player: Player, command: Json) -> None:
        await send_by_http(self._nodes, self._history, table, player, command)

    async def _play(self, table: TableHistory, players: Sequence[Player], idle: Player | None = None) -> None:
        async with asyncio.TaskGroup() as clients:
            for viewer in (*players, None):
                random = Random(self._random.random())
                clients.create_task(Client(self._nodes, self._history, table, viewer, random, viewer is idle).follow())
