"""The blocking client, for scripts and notebooks: the same classes and methods, without `async` and `await`.

Each method is the asyncio client's, run in a background thread. So sockets stay alive while your code thinks.
"""

import asyncio
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from ssl import SSLContext
from typing import Any, Self, TypeVar

import threerows_client as aio
from threerows_client._blocking import blocking, entering, iterating, start, wait
from threerows_client._bot_function import Choose
from threerows_client._bot_options import print_line
from threerows_client._errors import ThreeRowsError
from threerows_client._receipts import Receipt
from threerows_client._socket import SocketState
from threerows_client._stream import Stream, StreamState
from threerows_domain.table.view import View
from threerows_domain.tournament.view import TournamentView

__all__ = ["Client", "Socket", "Table", "ThreeRowsError", "Tournament", "run_bot"]

V = TypeVar("V")


class _Closing:
    _inner: Any

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        wait(self._inner.close())


class _Stream(_Closing, StreamState[V]):
    def __init__(self, inner: Stream[V]) -> None:
        self._inner, self.id, self._mirror, self._channel = inner, inner.id, inner._mirror, inner._channel


class Table(_Stream[View]):
    """A live table, connected until you close it or leave its `with`."""

    wait_for = blocking(Stream[View].wait_for)
    updates = iterating(Stream[View].updates)
    turns = iterating(aio.Table.turns)
    send = blocking(aio.Table.send)
    move = blocking(aio.Table.move)
    join = blocking(aio.Table.join)
    leave = blocking(aio.Table.leave)
    resign = blocking(aio.Table.resign)
    add_bot = blocking(aio.Table.add_bot)
    decline = blocking(aio.Table.decline)
    cancel = blocking(aio.Table.cancel)
    remove = blocking(aio.Table.remove)
    rematch = blocking(aio.Table.rematch)


class Tournament(_Stream[TournamentView]):
    """A live tournament, connected until you close it or leave its `with`."""

    wait_for = blocking(Stream[TournamentView].wait_for)
    updates = iterating(Stream[TournamentView].updates)


class Socket(_Closing, SocketState):
    """One socket for many tables and tournaments, connected until you close it or leave its `with`."""

    def __init__(self, inner: aio.Socket) -> None:
        self._inner, self._router = inner, inner._router

    tables = iterating(aio.Socket.tables)
    follow = entering(aio.Socket.follow, Table)
    follow_tournament = entering(aio.Socket.follow_tournament, Tournament)
    set_available = blocking(aio.Socket.set_available)


class Client(_Closing):
    """One player, or without a `token` a spectator, at one server. The arguments are the asyncio client's."""

    _inner: aio.Client

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        *,
        token: str | None = None,
        timeout: float = 10,
        retries: int = 5,
        ssl: SSLContext | None = None,
    ) -> None:
        self._inner = aio.Client(url, token=token, timeout=timeout, retries=retries, ssl=ssl)
        self.url = self._inner.url
        self.receipts: dict[str, Receipt] = self._inner.receipts

    @property
    def token(self) -> str | None:
        return self._inner.token

    @token.setter
    def token(self, token: str | None) -> None:
        self._inner.token = token

    register = blocking(aio.Client.register)
    rotate_token = blocking(aio.Client.rotate_token)
    me = blocking(aio.Client.me)
    update_me = blocking(aio.Client.update_me)
    delete_me = blocking(aio.Client.delete_me)
    export_me = blocking(aio.Client.export_me)
    block = blocking(aio.Client.block)
    unblock = blocking(aio.Client.unblock)
    report = blocking(aio.Client.report)
    server = blocking(aio.Client.server)
    sign_in = blocking(aio.Client.sign_in)
    push_key = blocking(aio.Client.push_key)
    subscribe_to_push = blocking(aio.Client.subscribe_to_push)
    unsubscribe_from_push = blocking(aio.Client.unsubscribe_from_push)
    preview_link = blocking(aio.Client.preview_link)
    sign_in_link = blocking(aio.Client.sign_in_link)
    tokens = blocking(aio.Client.tokens)
    end_token = blocking(aio.Client.end_token)
    passkeys = blocking(aio.Client.passkeys)
    passkey_options = blocking(aio.Client.passkey_options)
    sign_in_options = blocking(aio.Client.sign_in_options)
    add_passkey = blocking(aio.Client.add_passkey)
    remove_passkey = blocking(aio.Client.remove_passkey)
    begin_sso = blocking(aio.Client.begin_sso)
    link_sso = blocking(aio.Client.link_sso)
    unlink_sso = blocking(aio.Client.unlink_sso)
    server_state = blocking(aio.Client.server_state)
    reports = blocking(aio.Client.reports)
    close_report = blocking(aio.Client.close_report)
    moderation_log = blocking(aio.Client.moderation_log)
    members = blocking(aio.Client.members)
    member = blocking(aio.Client.member)
    ban = blocking(aio.Client.ban)
    lift_ban = blocking(aio.Client.lift_ban)
    rename_member = blocking(aio.Client.rename_member)
    help_sign_in = blocking(aio.Client.help_sign_in)
    end_game = blocking(aio.Client.end_game)
    retitle = blocking(aio.Client.retitle)
    delete_line = blocking(aio.Client.delete_line)
    signup_codes = blocking(aio.Client.signup_codes)
    create_signup_code = blocking(aio.Client.create_signup_code)
    revoke_signup_code = blocking(aio.Client.revoke_signup_code)
    player = blocking(aio.Client.player)
    available_players = blocking(aio.Client.available_players)
    history = blocking(aio.Client.history)
    leaderboard = blocking(aio.Client.leaderboard)
    standings = blocking(aio.Client.standings)
    feed = iterating(aio.Client.feed)
    feed_page = blocking(aio.Client.feed_page)
    games = blocking(aio.Client.games)
    rank = blocking(aio.Client.rank)
    score = blocking(aio.Client.score)
    verify = blocking(aio.Client.verify)
    create_table = blocking(aio.Client.create_table)
    challenge = blocking(aio.Client.challenge)
    quick_match = blocking(aio.Client.quick_match)
    queues = blocking(aio.Client.queues)
    tables = blocking(aio.Client.tables)
    export = iterating(aio.Client.export)
    view = blocking(aio.Client.view)
    send = blocking(aio.Client.send)
    check_receipt = blocking(aio.Client.check_receipt)
    events = blocking(aio.Client.events)
    log = blocking(aio.Client.log)
    hint = blocking(aio.Client.hint)
    analyse = blocking(aio.Client.analyse)
    analysis = blocking(aio.Client.analysis)
    review = blocking(aio.Client.review)
    stats = blocking(aio.Client.stats)
    chat = blocking(aio.Client.chat)
    say = blocking(aio.Client.say)
    create_tournament = blocking(aio.Client.create_tournament)
    tournaments = blocking(aio.Client.tournaments)
    tournament = blocking(aio.Client.tournament)
    tournament_events = blocking(aio.Client.tournament_events)
    send_to_tournament = blocking(aio.Client.send_to_tournament)
    tournament_chat = blocking(aio.Client.tournament_chat)
    say_in_tournament = blocking(aio.Client.say_in_tournament)
    connect = entering(aio.Client.connect, Table)
    socket = entering(aio.Client.socket, Socket)
    follow_tournament = entering(aio.Client.follow_tournament, Tournament)


def run_bot(client: Client, choose: Choose, **options: Any) -> None:
    """Play as a program until Ctrl-C or SIGTERM. A second one does not wait for the games in play.

    `choose` takes a view in which you are to move, and returns the move. `options` are those of `BotOptions`.
    """
    stop = asyncio.Event()

    async def request_stop() -> None:
        stop.set()

    async def run() -> BaseException | None:
        try:
            await aio.run_bot(client._inner, choose, stop=stop, **options)
        except (SystemExit, KeyboardInterrupt) as ending:  # The function's. Raised here, it would end the wrong thread.
            return ending
        return None

    running = start(run())
    with _sigterm_as_interrupt():
        try:
            ending = running.result()
        except KeyboardInterrupt:
            options.get("log", print_line)("Stopping. Games in play get a little time to end.")
            wait(request_stop())
            ending = running.result()
        finally:
            running.cancel()
    if ending:
        raise ending


@contextmanager
def _sigterm_as_interrupt() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
