"""`/v1/socket`: many tables on one connection, and news of each table that its player becomes part of."""

import asyncio
import json
import signal
from collections import defaultdict

import pytest
from redis import Redis
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tests.api.wire import PATIENCE, Socket, command, first_legal
from tests.support.waiting import eventually
from threerows_domain.games import GAMES
from threerows_services.redis.own import own_redis


class Channel:
    """One table's share of the connection, which `Socket` can hold to the rules of a table's own."""

    def __init__(self):
        self.frames, self.socket, self.table = asyncio.Queue(), None, None
        self.recv = self.frames.get

    async def send(self, text):
        await self.socket.send(json.dumps(json.loads(text) | ({"table": self.table} if self.table else {})))


class OneSocket:
    def __init__(self, connection):
        self.connection = connection
        self._channels = defaultdict(Channel)
        self.main = self.at(None)
        """Frames that belong to no subscription."""
        self._reading = asyncio.create_task(self._read())

    def at(self, table):
        channel = self._channels[table]
        channel.socket, channel.table = self.connection, table
        return Socket(channel)

    async def follow(self, table, **fields):
        socket = self.at(table)
        await socket.say({"type": "follow", **fields})
        await socket.next("welcome")
        return socket

    def say_at_once(self, table, *frames):
        """In one write, so that the server has them all before it answers the first."""
        protocol = self.connection.protocol
        for frame in frames:
            protocol.send_text(json.dumps(frame | {"table": table}).encode())
        self.connection.transport.write(b"".join(protocol.data_to_send()))

    async def _read(self):
        try:
            async for text in self.connection:
                frame = json.loads(text)
                self._channels[None if frame["type"] == "table" else frame.get("table")].frames.put_nowait(text)
        except ConnectionClosed:
            pass


@pytest.fixture
async def one_socket():
    opened = []

    async def open_socket(door, player=None, **hello):
        url = f"ws{door.url.removeprefix('http')}/v1/socket"
        opened.append(OneSocket(await connect(url, proxy=None, open_timeout=PATIENCE)))
        await opened[-1].main.say({"type": "hello", "token": player and player.token, **hello})
        return opened[-1]

    yield open_socket
    for socket in opened:
        await socket.connection.close()


@pytest.fixture
def own_url(tmp_path):
    """A Redis whose connections a test may cut."""
    with own_redis(tmp_path, print) as url:
        yield url


async def test_two_players_on_two_nodes_play_three_tables_through_a_socket_each(near, far, one_socket):
    players = await near.players(2)
    tables = [await near.seated(players, game) for game in ("east-west", "east-west", "chinese-poker")]
    sockets = [await one_socket(door, player) for door, player in zip((near, far), players, strict=True)]
    for socket, player in zip(sockets, players, strict=True):
        ready = await socket.main.read()
        assert (ready["type"], ready["player"], set(ready["tables"])) == ("ready", player.id, set(tables))
    seats = [await socket.follow(table, after=0) for table in tables for socket in sockets]
    made = await asyncio.gather(*(seat.play_out() for seat in seats))
    assert list(map(len, made)) == [12, 12, 12, 12, 1, 1]
    assert seats[5].events == (await near.page(tables[2], players[1]))["events"]
    assert {frame["table"] for frame in seats[0].frames} == {tables[0]}


async def test_a_command_is_the_same_command_by_any_way(near, far, one_socket):
    table, players = await near.started()
    mover, move = await near.next_move(table, players)
    seat = await (await one_socket(near, mover)).follow(table)
    seq = (await seat.do(move))["seq"]
    assert (await far.send(table, mover, move))["seq"] == seq
    assert (await (await far.socket(table, mover)).do(move))["seq"] == seq
    assert (await seat.ask(move | {"row": 2}))["code"] == "id_reused"


async def test_a_player_hears_of_an_invitation_a_seat_and_a_rematch_made_on_another_node(near, far, one_socket):
    host, guest = await near.players(2)
    socket = await one_socket(far, guest)
    assert (await socket.main.read())["tables"] == []
    invited = await near.table(host, invited=[guest.id])
    notice = await socket.main.read()
    assert (notice["type"], notice["table"], notice["view"]["host"]) == ("table", invited, host.id)
    assert notice["view"].keys().isdisjoint({"play", "legal", "result"})

    table = await near.seated([host, guest])
    assert (await socket.main.read())["view"]["seat"] == 1
    await near.send(table, host, command("resign"))
    rematch = (await near.send(table, host, command("rematch")))["view"]["rematch"]
    assert (await socket.main.read())["table"] == rematch


async def test_an_invitation_made_while_a_node_was_deaf_still_arrives(start_server, door, one_socket, own_url):
    deaf, other = start_server(redis_url=own_url), door(start_server(redis_url=own_url))
    host, guest = await other.players(2)
    socket = await one_socket(door(deaf), guest)
    await socket.main.read()
    deaf.signal(signal.SIGSTOP)
    with Redis.from_url(own_url, protocol=2) as redis:
        assert redis.client_kill_filter(_type="pubsub")
    table = await other.table(host, invited=[guest.id])
    deaf.signal(signal.SIGCONT)
    assert (await socket.main.next("table"))["table"] == table


async def test_what_goes_wrong_at_one_table_leaves_the_socket_and_the_others_alone(near, one_socket):
    table, players = await near.started()
    mover, move = await near.next_move(table, players)
    socket = await one_socket(near, mover)
    await socket.main.read()
    missing, seat = socket.at("no-such-table"), socket.at(table)
    socket.say_at_once("no-such-table", {"type": "follow"}, move)
    assert [(error["id"], error["code"]) for error in (await missing.read(), await missing.read())] == [
        (None, "not_found"),
        (move["id"], "not_found"),
    ]
    assert (await seat.ask(move))["message"] == "Follow that table first."
    for frame, id in [(move, move["id"]), ({"type": "follow"}, None), ({"type": "hello"}, None)]:
        error = await socket.main.ask(frame)
        assert (error["id"], error["code"], "table" in error) == (id, "bad_request", False)
    assert (await socket.main.ask({"type": "follow", "tournament": "cup", "after": -1}))["tournament"] == "cup"
    await seat.say({"type": "follow"})
    assert (await seat.ask(move | {"row": 9}))["id"] == move["id"]
    await seat.do(move)


async def test_chat_in_the_hello_holds_for_every_follow(near, one_socket):
    table, (player, _) = await near.started()
    await near.post(f"/v1/tables/{table}/chat", {"id": "1", "text": "Good luck"}, player)
    followed = await (await one_socket(near, chat=True)).follow(table)
    assert [line["text"] for line in (await followed.next("chat"))["lines"]] == ["Good luck"]


async def test_frames_for_one_table_take_effect_in_the_order_sent(near, one_socket):
    table, players = await near.started()
    mover, move = await near.next_move(table, players)
    socket = await one_socket(near, mover)
    seat, late = socket.at(table), command("resign")
    await seat.say({"type": "follow"}, move, {"type": "unfollow"}, late)
    await socket.main.settle()
    assert (await seat.answer())["ack"] == move["id"]
    assert (await seat.answer())["id"] == late["id"]
    seen, mark = seat.view["seq"], next(frame["mark"] for frame in seat.frames if "ack" in frame)

    view = await near.move(table, players)
    await socket.main.settle()
    assert seat.connection.frames.empty()
    again = await socket.follow(table, after=seen, mark=mark)
    assert (again.welcome["resync"], again.events[0]["seq"], again.view["seq"]) == (False, seen + 1, view["seq"])
    await again.do(first_legal(again.view))


@pytest.mark.slow
async def test_a_thousand_tables_fit_and_one_more_is_refused(near, one_socket):
    host = await near.player()
    tables = [await near.table(host, private=True) for _ in range(1001)]
    socket = await one_socket(near, host)
    assert set((await socket.main.read())["tables"]) == set(tables)
    await asyncio.gather(*map(socket.follow, tables[:1000]))
    last = socket.at(tables[-1])
    assert "at most 1,000" in (await last.ask({"type": "follow"}))["message"]
    await socket.at(tables[0]).say({"type": "unfollow"})
    await (await socket.follow(tables[-1])).do(command("join"))


@pytest.mark.parametrize(
    ("hello", "code"), [({"available": ["east-west"]}, 4400), ({"after": 0}, 4400), ({"token": "wrong"}, 4401)]
)
async def test_a_wrong_hello_closes_the_socket(near, one_socket, hello, code):
    connection = (await one_socket(near, **hello)).connection
    await asyncio.wait_for(connection.wait_closed(), PATIENCE)
    assert connection.close_code == code


async def test_availability_changes_on_an_open_socket(near, far, one_socket):
    player = await near.player()

    async def listed_at(*games):
        async def matches():
            pages = {game: await far.read("/v1/players", available=game, limit=100) for game in GAMES}
            return {game for game, page in pages.items() if player.id in str(page)} == set(games)

        await eventually(matches)

    socket = await one_socket(near, player, available=["east-west"])
    await socket.main.say({"type": "available", "games": ["pineapple"]})  # before `ready`
    await listed_at("pineapple")
    await socket.main.read()
    assert "snap" in (await socket.main.ask({"type": "available", "games": ["snap"]}))["message"]
    await socket.main.say({"type": "available", "games": []})
    await listed_at()
    await socket.main.say({"type": "available", "games": ["open-face", "east-west"]})
    await listed_at("open-face", "east-west")
    await socket.connection.close()
    await listed_at()
