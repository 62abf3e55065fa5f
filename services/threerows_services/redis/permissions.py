"""What the server's Redis user must be allowed. Without the channels, say, all would work, but seconds late."""

from redis.exceptions import NoPermissionError

from threerows_services.errors import SetupError, Unavailable
from threerows_services.redis.keys import HOME
from threerows_services.redis.script import Script
from threerows_services.redis.store import Store

_PERMITTED = Script(__name__, "permitted")

# Each command with arguments that Redis can check: K stands for one of our keys, and C for one of our channels.
_ALWAYS = (
    "PING, INFO, TIME, SCAN 0, EVAL x 0, EVALSHA x 0, PUBSUB SHARDNUMSUB, SPUBLISH C x, SSUBSCRIBE C, SUNSUBSCRIBE C, "
    "DEL K, EXISTS K, PEXPIRE K 1, PEXPIREAT K 1, PTTL K, RENAME K K, UNLINK K, GET K, INCR K, INCRBY K 1, SET K x, "
    "HDEL K x, HEXISTS K x, HGET K x, HGETALL K, HINCRBY K x 1, HMGET K x, HSCAN K 0, HSET K x x, HSETNX K x x, "
    "HVALS K, XADD K * x x, XINFO STREAM K, XLEN K, XRANGE K - +, XREVRANGE K + -, "
    "ZADD K 1 x, ZCARD K, ZLEXCOUNT K - +, ZRANDMEMBER K, ZRANGE K 0 0, ZREM K x, "
    "ZREMRANGEBYRANK K 0 0, ZREMRANGEBYSCORE K 0 0, ZSCAN K 0, ZSCORE K x"
)
_WITH_REPLICAS = "WAIT 0 0"


def _rule(call: list[str]) -> str:
    return f"+{call[0]}|{call[1]}".lower() if call[0] in ("PUBSUB", "XINFO") else f"+{call[0]}".lower()


def _calls(text: str) -> list[list[str]]:
    return [call.split() for call in text.split(", ")]


RULES = [_rule(call) for call in _calls(_ALWAYS)]
"""The commands that every set-up needs, as an ACL names them."""


async def require_permissions(store: Store) -> None:
    """Raises `SetupError` that names whatever is missing."""
    prefix, key = store.keys.prefix, store.keys.shared(HOME, "meta")
    names = {"K": key, "C": store.keys.channel(HOME, "players")}
    calls = _calls(f"{_ALWAYS}, {_WITH_REPLICAS}" if store.replicas.fixed != 0 else _ALWAYS)
    jobs = [(HOME, [key], [[names.get(word, word) for word in call]]) for call in calls]
    try:
        permitted = await store.run_all(_PERMITTED, jobs)
    except Unavailable as error:
        needed = f" The Redis user needs +eval, +evalsha and ~{prefix}:*." if "permission" in error.cause else ""
        raise SetupError(f"Redis at {store.url} cannot be used: {error.cause}{needed}") from None
    denied = [call for call, allowed in zip(calls, permitted, strict=True) if not allowed]
    missing = [_rule(call) for call in denied]
    if any("C" in call for call in denied):  # Redis does not say whether it is the command or the channel
        missing.insert(0, f"&{prefix}:*")
    if missing:
        raise SetupError(
            f"The user of Redis at {store.url} lacks permissions. Grant them: ACL SETUSER "
            f"{store.url.login['username'] or 'default'} {' '.join(missing)}"
        )
    asks_sentinels = store.url.kind == "sentinel" and store.replicas.fixed is None
    if asks_sentinels and any(isinstance(view, NoPermissionError) for view in await store.topology.sentinel_views()):
        user = store.url.sentinel_login["username"] or "default"
        raise SetupError(f"The sentinels' user lacks a permission. Grant it: ACL SETUSER {user} +sentinel|master")
