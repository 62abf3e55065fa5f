"""PostgreSQL as it is really run: with a standby, behind PgBouncer, in SQL_ASCII, and by any of libpq's URLs."""

import asyncio
from urllib.parse import quote

import httpx
import pytest
from redis import Redis

from tests.maintenance.room import store_of, tool
from tests.support.postgresql import (
    LOGIN,
    PASSWORD,
    PGBOUNCER,
    PostgreSQL,
    new_database,
    pgbouncer,
    postgresql_programs,
)
from tests.support.processes import free_port
from tests.support.proxy import Network
from tests.support.waiting import eventually
from threerows_client import Client
from threerows_client.messages import Join, Resign
from threerows_services.archive.engines import read_archive_url, shown
from threerows_services.errors import SetupError


@pytest.fixture(scope="module")
def primary():
    if not postgresql_programs():
        pytest.skip("needs PostgreSQL")
    with PostgreSQL() as postgresql:
        yield postgresql


async def ended_table(server):
    async with Client(server.url) as ann, Client(server.url) as cho:
        await asyncio.gather(ann.register("Ann"), cho.register("초"))
        table = (await ann.create_table("east-west")).table
        for player, command in ((ann, Join()), (cho, Join()), (ann, Resign())):
            await player.send(table, command)
        return table


async def archived(server, table):
    async def gone():
        return not redis.keys(f"{server.prefix}:*}}:table:{table}")

    with Redis.from_url(server.settings["redis_url"], protocol=2) as redis:
        await eventually(gone, "the table to leave Redis", 40)


async def lists_and_backs_up(server, folder):
    table = await ended_table(server)
    await archived(server, table)
    async with httpx.AsyncClient(base_url=server.url, timeout=30) as http:
        for _ in range(12):  # psycopg would prepare a statement once it had run five times
            for answer in await asyncio.gather(*(http.get("/v1/tables?status=ended") for _ in range(3))):
                assert [found["table"] for found in answer.raise_for_status().json()["tables"]] == [table]
        assert "초" in (await http.get("/v1/export")).text
    done = tool("backup", folder / "backup", **store_of(server), archive_url=server.settings["archive_url"])
    assert "1 table and 2 players" in done.stdout, done.stderr


@pytest.mark.slow
@pytest.mark.skipif(not PGBOUNCER, reason="needs PgBouncer")
async def test_sql_ascii_behind_pgbouncer_in_transaction_mode(primary, start_server, tmp_path):
    with pgbouncer(primary) as url:
        url = new_database(url, "ENCODING SQL_ASCII TEMPLATE template0")
        await lists_and_backs_up(start_server(archive_url=url, archive_after_seconds=0), tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(
    "form",
    [
        "postgresql://cards:{password}@127.0.0.1:{port}/{name}",
        "postgres://{login}@{folder}:{port}/{name}",
        "postgresql:///{name}?host={folder}&port={port}&user=cards&password={password}&options=-c work_mem=8MB",
    ],
)
async def test_a_bare_password_and_a_socket_folder(form, primary, start_server, tmp_path):
    name = new_database(primary.url, "ENCODING SQL_ASCII TEMPLATE template0").rpartition("/")[2]
    folder = quote(str(primary.folder), safe="")
    url = form.format(login=LOGIN, password=PASSWORD, port=primary.port, folder=folder, name=name)
    await lists_and_backs_up(start_server(archive_url=url, archive_after_seconds=0), tmp_path)


@pytest.mark.slow
async def test_of_several_hosts_the_primary_is_used_before_and_after_a_failover(start_server, primary):
    with PostgreSQL() as first, PostgreSQL(standby_of=first) as second:
        hosts = ",".join(f"127.0.0.1:{port}" for port in (free_port(), second.port, first.port))
        server = start_server(archive_url=f"postgresql://{LOGIN}@{hosts}/postgres", archive_after_seconds=0)
        await archived(server, before := await ended_table(server))
        second.catch_up()
        first.crash()
        after = await ended_table(server)
        second.promote()
        await archived(server, after)
        listed = httpx.get(f"{server.url}/v1/tables?status=ended", timeout=30).json()["tables"]
        assert [found["table"] for found in listed] == [after, before]


@pytest.mark.slow
async def test_archiving_resumes_once_an_address_has_moved_on_from_a_standby(start_server, primary):
    async def refused():
        return "read-only transaction" in standby.logs()

    network = Network()
    port = await asyncio.to_thread(network.proxy, primary.port)
    url = new_database(primary.url).replace(f":{primary.port}/", f":{port}/")
    server = await asyncio.to_thread(start_server, archive_url=url, archive_after_seconds=0)
    with PostgreSQL(standby_of=primary) as standby:
        network.targets[port] = standby.port
        network.drop_connections()
        table = await ended_table(server)
        await eventually(refused, "a write to reach the standby", 60)
        network.targets[port] = primary.port  # and the connections to the standby stay open
        await archived(server, table)
    await network.close()


@pytest.mark.slow
def test_a_standby_that_lags_loses_what_it_has_not_received(primary):
    with PostgreSQL(standby_of=primary) as standby:
        for name in ("kept", "lost"):
            standby.lag()
            primary.ask(f"CREATE TABLE {name} ()")
        standby.promote()
        assert standby.ask("SELECT array_agg(tablename) FROM pg_tables WHERE tablename IN ('kept', 'lost')") == ["kept"]


@pytest.mark.parametrize(
    "password", ["p@ss", "p@ss/w:rd", "p@/s?word", "12/3", "a?b=c&d#e", "[@]:@", "100%", "пар оль"]
)
@pytest.mark.parametrize(
    ("form", "name"),
    [
        ("postgresql://cards:{}@db/games", "cards:***@db/games"),
        (" postgres://me@azure:{}@a:1,[::1]:2/games?application_name=a@b\n", "me@azure:***@a:1,::1:2/games"),
        ("postgresql://cards:{}@/games?host=/run/postgresql", "cards:***@/run/postgresql/games"),
    ],
)
def test_a_password_may_be_pasted_as_it_is_and_is_never_shown(form, name, password):
    url = read_archive_url(form.format(password))
    assert (url.query["password"], shown(url)) == (password, f"postgresql://{name}")


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgresql://cards:hunter2", "port"),
        ("postgresql://cards:x@hunter2/x@db", "unclear where its password ends"),
        ("postgresql://db:5432/games?hunter2=1&password=x@hunter2", "option"),
        ("postgresql://cards:hunter2@[::1/games", "host"),
        ("host=db password=hunter2", "must be sqlite"),
        ("sqlite://hunter2/file", "must be sqlite"),
    ],
)
def test_a_wrong_url_is_told_its_cause_and_never_quoted(url, cause):
    with pytest.raises(SetupError, match=cause) as refused:
        read_archive_url(url)
    assert "hunter2" not in str(refused.value)
