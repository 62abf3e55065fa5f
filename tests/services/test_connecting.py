"""Reading a Redis URL, and refusing a Redis that cannot be used. `serve` prints these errors as they are."""

import asyncio

import pytest

from tests.support.topologies import OneRedis
from threerows_services.errors import SetupError
from threerows_services.limits.rates import read_limits
from threerows_services.redis.opening import open_store
from threerows_services.redis.url import read_url
from threerows_services.settings import Settings


@pytest.mark.parametrize(
    ("url", "kind", "addresses"),
    [
        ("redis://cache", "single", [("cache", 6379)]),
        (" redis://[::1]:7000/\n", "single", [("::1", 7000)]),
        ("unix:///run/Application%20Support/socket", "single", [("/run/Application Support/socket", 0)]),
        ("redis+sentinel://a,b:5000/cards", "sentinel", [("a", 26379), ("b", 5000)]),
        ("rediss+cluster://user:pw@a:7000,b:7001", "cluster", [("a", 7000), ("b", 7001)]),
    ],
)
def test_the_url_chooses_the_topology(url, kind, addresses):
    read = read_url(url)
    assert (read.kind, read.addresses, read.tls is not None) == (kind, addresses, url.startswith("rediss"))


def test_the_url_carries_logins_and_certificates_but_shows_none():
    url = read_url("rediss+sentinel://us%3Aer:p%40ss@w:rd@a/my%20cards/3?sentinel_password=s%26t&ssl_ca_certs=/ca.pem")
    assert url.login == {"username": "us:er", "password": "p@ss@w:rd", "db": 3}
    assert (url.service, url.sentinel_login["password"], url.tls) == ("my cards", "s&t", {"ssl_ca_certs": "/ca.pem"})
    assert str(url) == "a:26379"


@pytest.mark.parametrize(
    "password", ["p@ss", "p@ss?word", "p@ss/0", "p@/s", "12/3", "a?b=c&d#e", "[@]:@", "100%", "пароль@"]
)
@pytest.mark.parametrize(
    ("form", "shown"),
    [
        ("redis://:{}@a/0", "a:6379"),
        ("rediss://user:{}@a:7000/1?ssl_ca_certs=/me@home/ca.pem", "a:7000"),
        ("redis+sentinel://:{}@a,b/cards?sentinel_password=s@t", "a:26379,b:26379"),
        ("unix://:{}@/run/redis@cards/socket", "/run/redis@cards/socket"),
    ],
)
def test_a_password_may_be_pasted_as_it_is(form, shown, password):
    url = read_url(form.format(password))
    assert (url.login["password"], str(url)) == (password, shown)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("hunter2:6379", "scheme"),
        ("redis+ring://:hunter2@a", "scheme"),
        ("redis://:hunter2@", "host is missing"),
        ("redis://a:hunter2", "port"),
        ("redis://:x@hunter2/1@a", "unclear where its password ends"),
        ("redis://a:70000", "port"),
        ("redis://a,b", "several hosts"),
        ("redis://a/hunter2", "database"),
        ("redis://a?hunter2=1", "options"),
        ("redis+sentinel://:hunter2@a", "primary"),
    ],
)
def test_a_wrong_url_is_told_its_cause_and_never_quoted(url, cause):
    with pytest.raises(SetupError, match=cause) as refused:
        read_url(url)
    assert "hunter2" not in str(refused.value)


@pytest.mark.parametrize("setting", ["players=5", "cards.player=5", "bots.table=5", "bots.player=-1", "bots.player="])
def test_a_wrong_limit_is_told_the_right_form(setting):
    with pytest.raises(SetupError, match=r"NAME\.player=NUMBER"):
        read_limits(setting)


async def complaint(url):
    with pytest.raises(SetupError) as refused:
        async with open_store(Settings(redis_url=url)):
            pass
    (line,) = str(refused.value).splitlines()
    return line


async def test_a_wrong_or_missing_password(tmp_path):
    with OneRedis(tmp_path) as redis:
        redis.nodes[0].call("CONFIG", "SET", "requirepass", "right")
        for login in ("", ":hunter2@", "someone:hunter2@"):
            line = await complaint(redis.url.replace("//", f"//{login}"))
            assert "password" in line
            assert "hunter2" not in line


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (b"$22\r\nredis_version:6.2.14\r\n\r\n", "version 6.2.14, which is too old"),
        (b"$41\r\nredis_version:7.2.0\r\nredis_mode:cluster\r\n\r\n", "redis+cluster://"),
        (b"HTTP/1.1 400 Bad Request\r\n\r\n", "Cannot reach Redis"),
    ],
    ids=["old", "cluster", "web server"],
)
async def test_something_else_at_the_address(answer, cause):
    async def answer_every_command(reader, writer):
        while line := await reader.readline():
            if line.startswith(b"*"):
                writer.write(answer)
        writer.close()

    async with await asyncio.start_server(answer_every_command, "127.0.0.1", 0) as impostor:
        assert cause in await complaint(f"redis://127.0.0.1:{impostor.sockets[0].getsockname()[1]}")
