"""`/v1/socket`: one connection that follows many streams, and hears of each table that its player becomes part of."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, ClassVar

from msgspec import Struct
from msgspec.json import Decoder, encode
from msgspec.structs import force_setattr, replace

from threerows_api.socket.connection import AUTHENTICATING, OPEN, Connection, Services, id_of, salvage
from threerows_api.socket.subscription import Item, Refused, Subscription
from threerows_api.socket.topic import TABLES, TOPICS, Topic
from threerows_api.socket.transport import Transport
from threerows_domain.games import game_named
from threerows_domain.messages import Command
from threerows_domain.refusal import Refusal
from threerows_domain.table.codec import union
from threerows_protocol.frames import Ping
from threerows_protocol.multiplex import (
    MAX_FOLLOWED,
    TABLE_COMMANDS,
    AccountNotice,
    Available,
    Follow,
    Ready,
    SocketHello,
    StreamId,
    Unfollow,
)
from threerows_services.clock import now
from threerows_services.errors import Unavailable
from threerows_services.players.player import Player


class MultiplexConnection(Connection):
    """Frames that name one stream keep their order, `follow` and `unfollow` included. Streams are independent."""

    _HELLO = Decoder(SocketHello | Ping)
    _MOST_QUEUED = 2 * MAX_FOLLOWED
    _FRAME: ClassVar["Decoder[Any]"] = Decoder(union((*TABLE_COMMANDS, Follow, Unfollow, Available, Ping)))

    def __init__(self, transport: Transport, services: Services, clock: Callable[[], int]) -> None:
        super().__init__(transport, services, clock)
        self.tables: dict[str, None] = {}
        """The ids of the player's tables that the client has been told of, or will be by `ready`."""
        self._notices: list[bytes] = []
        self._told = now()

    def on_member(self, table: str, notice: bytes) -> None:
        """The player has become part of a table. `notice` is the frame that says so."""
        self.tables[table] = None
        if self.state is AUTHENTICATING:
            self._notices.append(notice)
        elif self.state is OPEN:
            self.transport.send(notice)

    def on_player_changed(self, player: Player) -> None:
        if self.state is OPEN and self._actor and (player.name != self._actor.name or player.link_made > self._told):
            self._told = max(self._told, player.link_made)
            self.transport.send(encode(AccountNotice(player.name)))
        super().on_player_changed(player)

    def on_failed(self, subscription: Subscription, error: Exception) -> None:
        self.send_error(subscription, None, error)
        self._end(subscription, error)

    def _read_hello(self, frame: bytes) -> Any:
        hello = super()._read_hello(frame)
        _require_offerable(hello.available, hello.token)
        return hello

    def _opened(self) -> None:
        self.transport.send(encode(Ready(self.player, tuple(self.tables))))
        while self._notices:
            self.transport.send(self._notices.pop(0))

    def _dispatch(self, frame: bytes | None) -> None:
        size = len(frame or b"")
        try:
            message = self._decode(self._FRAME, frame)
            if isinstance(message, Command):
                # Without its table, it is the command that any other way would bring, and has the same fingerprint.
                table = message.table  # type: ignore[attr-defined]
                force_setattr(message, "table", "")
                self._route(TABLES, _require(table), message, size)
            elif isinstance(message, Ping):
                self._answer_ping()
            elif isinstance(message, Available):
                _require_offerable(message.games, self.hello.token)
                self._services.set_available(message.games)
            else:
                topic, id = _named_in(message)
                change = partial(self._change, topic, id, message if isinstance(message, Follow) else None)
                self._route(topic, id, change, size)
        except Refusal as refusal:
            command, named = id_of(frame), _streams_in(salvage(frame, _Addressed))
            if named:
                self._route(*named[0], Refused(command, refusal), size)
            else:
                self.send_error(None, command, refusal)

    def _route(self, topic: Topic, id: str, item: Item, size: int, why_not: Exception | None = None) -> None:
        if subscription := self.subscriptions.get((topic.kind, id)):
            subscription.receive(item, size)
        elif isinstance(item, Refused):
            self._refuse_for(topic, id, *item)
        elif isinstance(item, Command):
            self._refuse_for(topic, id, item.id, why_not or Refusal("bad_request", f"Follow that {topic.kind} first."))
        else:
            item()

    def _change(self, topic: Topic, id: str, follow: Follow | None) -> None:
        """Stop following a stream; then, with `follow`, start afresh."""
        behind: Iterable[tuple[Item, int]] = ()
        if subscription := self.subscriptions.get((topic.kind, id)):
            behind = subscription.drop_queued()
            self._unsubscribe(subscription)
        if follow and len(self.subscriptions) >= MAX_FOLLOWED:
            too_many = f"One socket follows at most {MAX_FOLLOWED:,} tables. Unfollow some, or open another."
            self._refuse_for(topic, id, None, Refusal("bad_request", too_many))
        elif follow:
            follow = replace(follow, chat=follow.chat or self.hello.chat, detail=follow.detail or self.hello.detail)
            self._subscribe(topic, id, follow, self._sender(topic, id))
        for item, size in behind:
            self._route(topic, id, item, size)

    def _end(self, subscription: Subscription, error: Exception) -> None:
        behind = subscription.drop_queued()
        if unanswered := self._unsubscribe(subscription):
            self.send_error(subscription, unanswered, Unavailable("the stream was lost during a command"))
        for item, size in behind:
            self._route(subscription.topic, subscription.id, item, size, error)

    def _refuse_for(self, topic: Topic, stream: str, id: str | None, error: Exception) -> None:
        self.send_error(Subscription(self, topic, stream, None, self._sender(topic, stream)), id, error)

    def _sender(self, topic: Topic, id: str) -> Callable[[bytes], None]:
        """Sends a frame with the stream's name added, so that every socket can share the frame's one encoding."""
        send, ending = self.transport.send, b"," + encode({topic.kind: id})[1:]
        return lambda frame: send(frame[:-1] + ending)


class _Addressed(Struct):
    table: StreamId | None = None
    tournament: StreamId | None = None


def _require_offerable(games: tuple[str, ...], token: str | None) -> None:
    for game in games:
        game_named(game)
    if games and token is None:
        raise Refusal("bad_request", "Only a player can be `available`. Say hello with a token.")


def _require(table: str) -> str:
    if not table:
        raise Refusal("bad_request", "On this socket a command needs a `table`.")
    return table


def _streams_in(frame: Follow | Unfollow | _Addressed) -> list[tuple[Topic, str]]:
    return [(topic, id) for topic in TOPICS if (id := getattr(frame, topic.kind))]


def _named_in(frame: Follow | Unfollow) -> tuple[Topic, str]:
    named = _streams_in(frame)
    if len(named) != 1:
        raise Refusal("bad_request", f"Name one {' or '.join(f'`{topic.kind}`' for topic in TOPICS)}.")
    return named[0]
