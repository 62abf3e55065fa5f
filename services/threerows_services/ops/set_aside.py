"""Taking a damaged log out of service without deleting it, and putting it back."""

from typing import Any

from sqlalchemy import update

from threerows_services.archive import schema
from threerows_services.errors import SetupError
from threerows_services.eventstore.errors import DamagedLog, NoSuchStream
from threerows_services.eventstore.head import StreamKeys, stream_keys
from threerows_services.eventstore.streams import Streams
from threerows_services.node import Core
from threerows_services.ops.check import read_through
from threerows_services.ops.reindex import unlisting
from threerows_services.redis.keys import is_id
from threerows_services.redis.script import Script

_LOG_TABLES = (schema.journal, schema.chunks, schema.checkpoints)
_REFILE = Script(__name__, "refile")


async def set_aside(core: Core, id: str) -> StreamKeys:
    """Refile a damaged log under the kind `aside-KIND`, where no node and no tool looks. A sound one is refused."""
    for streams in core.streams.values() if is_id(id) else ():
        try:
            await read_through(streams, id)
        except NoSuchStream:
            continue
        except DamagedLog:
            keys = streams.keys_of(id)
            stale = (await unlisting(core))[id]
            await core.store.write(keys.partition, ("UNLINK", keys.checkpoints), *stale)
            await _refile(core, keys, _aside(core, streams, id))
            return keys
        raise SetupError(f"The log of {streams.aggregate.kind} {id} is sound. Only a damaged one can be set aside.")
    raise SetupError("There is no table or tournament with that id.")


async def put_back(core: Core, id: str) -> StreamKeys:
    for streams in core.streams.values() if is_id(id) else ():
        aside, keys = _aside(core, streams, id), streams.keys_of(id)
        if await _exists(core, aside):
            if await _exists(core, keys):
                raise SetupError(f"Another {keys.kind} has taken that id since.")
            await _refile(core, aside, keys)
            return keys
    raise SetupError("No log with that id has been set aside.")


def _aside(core: Core, streams: Streams[Any], id: str) -> StreamKeys:
    return stream_keys(core.store.keys, f"aside-{streams.aggregate.kind}", id)


async def _exists(core: Core, keys: StreamKeys) -> bool:
    return any(await core.store.read(keys.partition, ("EXISTS", keys.stream), ("HEXISTS", keys.archived, keys.name)))


async def _refile(core: Core, old: StreamKeys, new: StreamKeys) -> None:
    """The archive goes first: until Redis follows, the command finds the log where it was and can be run again."""
    core.require_archive()
    refiling = [update(table).filter_by(kind=old.kind, id=old.id).values(kind=new.kind) for table in _LOG_TABLES]
    await core.archive.write(lambda sql: list(map(sql.execute, refiling)))
    job = (old.partition, [old.stream, new.stream, old.archived], (old.name, new.name))
    await core.store.run_all(_REFILE, [job], durable=True)
