"""The settings with which a Redis can lose what it has acknowledged, and the commands that mend them."""

import asyncio
import shlex
from contextlib import suppress

from redis.exceptions import ResponseError

from threerows_services.errors import SetupError
from threerows_services.redis.connections import FAILURES, describe
from threerows_services.redis.replicas import following
from threerows_services.redis.store import Store
from threerows_services.redis.url import Address, RedisUrl, show

_ON_DISK = {"appendonly": "yes", "appendfsync": "always", "no-appendfsync-on-rewrite": "no"}
_CLI_FLAGS = {"ssl_ca_certs": "--cacert", "ssl_certfile": "--cert", "ssl_keyfile": "--key"}


class Risks:
    """What is wrong with a store's Redis processes."""

    def __init__(self) -> None:
        self.faults: list[str] = []
        self.doubts: list[str] = []
        """What cannot be seen from here, or loses moves only with more bad luck."""
        self.mends: dict[Address, dict[str, str]] = {}

    def add(self, address: Address, fault: str, settings: dict[str, str]) -> None:
        self.faults.append(f"Redis at {show(address)} {fault}.")
        self.mends.setdefault(address, {}).update(settings)


async def require_durability(store: Store) -> None:
    """Raises `SetupError` unless acknowledged moves are safe."""
    try:
        risks = await find_risks(store)
    except FAILURES as error:
        raise SetupError(f"Cannot reach Redis at {store.url}: {describe(error)}") from None
    if risks.faults:
        commands = [
            f"  {_redis_cli(store.url, address)} CONFIG {words}"
            for address, settings in risks.mends.items()
            for words in (f"SET {' '.join(map(' '.join, settings.items()))}", "REWRITE")
        ]
        advice = (
            "On a managed Redis, change these settings in its console. To start all the same, add --accept-data-loss."
        )
        raise SetupError("\n".join([*risks.faults, "To mend it:", *commands, advice]))


async def find_risks(store: Store) -> Risks:
    """Of every primary, and of the replicas that Sentinel or Cluster could promote."""
    risks, replicas = Risks(), []
    for address in dict.fromkeys(store.topology.primaries):
        info = await store.connections.info(address)
        _check_eviction(risks, address, info.get("maxmemory_policy"))
        await _check_disk(risks, store, address, info.get("aof_enabled"))
        replicas += following(info) if store.url.kind != "single" else []  # behind one address they are out of reach
    infos = await asyncio.gather(*(store.connections.info(each, "memory") for each in replicas), return_exceptions=True)
    for address, found in zip(replicas, infos, strict=True):
        if isinstance(found, dict):
            _check_eviction(risks, address, found.get("maxmemory_policy"))
    return risks


def _check_eviction(risks: Risks, address: Address, policy: str | None) -> None:
    """The volatile policies too: chat, limits and leases are keys that expire."""
    if policy is None:
        risks.doubts.append(f"Redis at {show(address)} hides its maxmemory-policy. Make sure that it is noeviction.")
    elif policy != "noeviction":
        risks.add(address, f"may evict our keys (maxmemory-policy {policy})", {"maxmemory-policy": "noeviction"})


async def _check_disk(risks: Risks, store: Store, address: Address, aof_enabled: str | None) -> None:
    settings = {"appendonly": "yes" if aof_enabled == "1" else "no"}
    with suppress(ResponseError):  # managed Redis often hides CONFIG
        flat = await store.connections.ask(address, "CONFIG", "GET", *_ON_DISK)
        settings |= {name.decode(): value.decode() for name, value in zip(flat[::2], flat[1::2], strict=True)}
    wrong = {name: value for name, value in settings.items() if value != _ON_DISK[name]}
    if await store.replicas.needed(address):
        if "appendonly" in wrong:
            risks.doubts.append(
                f"Redis at {show(address)} keeps no append-only file. If it restarts with no failover, it and its "
                "replicas lose all since its last snapshot."
            )
    elif wrong:
        fault = f"has a move neither on disk ({', '.join(map(' '.join, wrong.items()))}) nor on a replica"
        mend = {name: value for name, value in _ON_DISK.items() if settings.get(name) != value}
        risks.add(address, f"{fault} when it is acknowledged", mend)
    elif "appendfsync" not in settings:
        risks.doubts.append(f"Redis at {show(address)} hides its appendfsync. Make sure that it is always.")


def _redis_cli(url: RedisUrl, address: Address) -> str:
    host, port = address
    words = ["redis-cli", *(["-h", host, "-p", str(port)] if port else ["-s", host])]
    if url.tls is not None:
        words.append("--tls")
        words += [word for name, flag in _CLI_FLAGS.items() if name in url.tls for word in (flag, url.tls[name])]
    return shlex.join([*words, *(["--askpass"] if url.login["password"] else [])])
