"""The server over plain HTTP: to set a scene quickly, and to learn what a page ought to show."""

import json
import secrets
from collections.abc import Sequence
from typing import Any, Self

import httpx

Player = dict[str, str]
Json = dict[str, Any]


def signed(points: int) -> str:
    return f"{points:+}".replace("-", "−") if points else "0"


class Room:
    def __init__(self, url: str) -> None:
        self.http = httpx.Client(base_url=url, timeout=30, trust_env=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.http.close()

    def ask(self, path: str, body: Json | None = None, player: Player | None = None) -> Json:
        headers = {"Authorization": f"Bearer {player['token']}"} if player else {}
        answer = self.http.request("GET" if body is None else "POST", f"/v1/{path}", json=body, headers=headers)
        assert answer.is_success, answer.text
        return answer.json()

    def players(self, *names: str) -> list[Player]:
        return [self.ask("players", {"name": name}) for name in names]

    def table(self, game: str, players: Sequence[Player], **settings: object) -> str:
        table = self.ask("tables", {"game": game, **settings}, players[0])["table"]
        for player in players:
            self.send(table, player, type="join", entropy=secrets.token_hex(4))
        return table

    def send(self, table: str, player: Player, **command: object) -> Json:
        return self.ask(f"tables/{table}/commands", {**command, "id": secrets.token_hex(8)}, player)["view"]

    def view(self, table: str, player: Player | None = None, query: str = "") -> Json:
        return self.ask(f"tables/{table}?{query}", player=player)

    def events(self, table: str, kind: str) -> list[Json]:
        log = map(json.loads, self.http.get(f"/v1/tables/{table}/log").text.splitlines())
        return [event for event in log if event["type"] == kind]

    def move(self, table: str, player: Player) -> Json:
        return self.send(table, player, **self.view(table, player)["legal"][0])

    def play(self, table: str, players: Sequence[Player], moves: int) -> Json:
        view = self.view(table)
        for _ in range(moves):
            view = self.move(table, players[view["to_act"][0]])
        return self.view(table)
