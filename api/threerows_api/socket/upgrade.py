"""The WebSocket handshake, by picows, in the place of uvicorn's own (its `ws=` option).

ASGI would put a queue and a task switch on each side of every move. Here a frame goes straight to its connection.
"""

import logging
import re
from http import HTTPStatus
from typing import Any

from picows import WSAutoPingStrategy, WSListener, WSUpgradeRequest
from picows import WSUpgradeResponse as Upgrade
from picows import WSUpgradeResponseWithListener as Answer
from picows.picows import WSProtocol  # type: ignore[attr-defined]

from threerows_api.socket.batches import Batches
from threerows_api.socket.hub import Hub
from threerows_api.socket.wire import KERNEL_BYTES, Wire
from threerows_protocol.commands import MAX_MESSAGE_BYTES

_PATH = re.compile(rb"(?:(?i:https?|wss?)://[^/]*)?/v1(?:/tables/([^/?]+))?/socket/?(?:\?.*)?")
_logger = logging.getLogger("threerows.wire")


class Upgraded(WSProtocol):  # type: ignore[misc]
    """What uvicorn hands a connection to when it asks for a WebSocket."""

    _since_close = 0

    def __init__(self, app_state: dict[str, Any], server_state: Any, **_: Any) -> None:
        hub: Hub = app_state["hub"]
        batches: Batches = app_state["batches"]

        def answer(request: WSUpgradeRequest) -> Answer | WSListener:
            path = _PATH.fullmatch(request.path)
            if path is None:
                return Answer(Upgrade.create_error_response(HTTPStatus.NOT_FOUND), None)
            if not hub.callers.allows(request.headers.get("origin"), request.headers.get("host")):
                return Answer(Upgrade.create_error_response(HTTPStatus.FORBIDDEN, b"This origin is not allowed."), None)
            return Wire(hub, batches, path[1].decode(errors="replace") if path[1] else None, server_state.connections)

        super().__init__(
            host_port=None,
            ws_path=None,
            is_client_side=False,
            ws_listener_factory=answer,
            logger=_logger,
            disconnect_on_exception=True,
            websocket_handshake_timeout=5,
            enable_auto_ping=False,  # it would cost a task for each socket; the hub sweeps instead
            auto_ping_idle_timeout=0,
            auto_ping_reply_timeout=0,
            auto_ping_strategy=WSAutoPingStrategy.PING_WHEN_IDLE,
            enable_auto_pong=False,  # it would answer a ping whose RSV bits are set
            # A frame somewhat over the limit is read and closed in good order; picows cuts off a far larger one.
            max_frame_size=4 * MAX_MESSAGE_BYTES,
            extra_headers=None,
            read_buffer_init_size=2048,
        )

    def buffer_updated(self, nbytes: int) -> None:
        """After a bad frame picows keeps all that arrives until it hangs up. Bytes it is not told of are dropped."""
        if self.transport.is_close_frame_sent:
            self._since_close += nbytes
        if self._since_close <= KERNEL_BYTES:
            super().buffer_updated(nbytes)

    def data_received(self, data: bytes) -> None:
        """uvicorn replays the request that it has read; all later bytes go straight into picows's buffer."""
        while data and not self.transport.underlying_transport.is_closing():
            buffer = self.get_buffer(-1)
            size = min(len(buffer), len(data))
            buffer[:size], data = data[:size], data[size:]
            self.buffer_updated(size)
