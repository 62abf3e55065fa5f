"""The real Caddyfile in front of real nodes."""

import asyncio
import ssl

import httpx

from tests.support.caddy import authority_of, caddy, needs_caddy
from tests.support.playing import play_out, two_seated
from tests.support.processes import free_port

pytestmark = needs_caddy


async def test_a_rolling_restart_is_invisible_to_players(tmp_path, start_server):
    hosts, port = ["127.0.0.2", "127.0.0.3"], free_port()
    nodes = [start_server(host=host, port=port) for host in hosts]

    def roll():
        for node in nodes:
            assert node.stop() == 0
            node.start()

    with caddy(tmp_path, hosts, port) as url:
        async with two_seated(url, url, hands=40) as seats, httpx.AsyncClient(base_url=url, timeout=30) as http:
            rolling = asyncio.create_task(asyncio.to_thread(roll))
            while not rolling.done():
                mover = max(seats, key=lambda seat: len(seat.view.legal))
                seq = await mover.send(mover.view.legal[0])
                await asyncio.gather(*(seat.wait_for(lambda view, seq=seq: view.seq >= seq) for seat in seats))
                assert (await http.get(f"/v1/tables/{mover.id}")).json()["seq"] == seq
                await asyncio.wait([rolling], timeout=0.1)
            await rolling
            await seats[0].resign()
            # The other seat may be on turn, and on the node that hears of this last.
            await seats[1].wait_for(lambda view: view.status != "playing")
            await play_out(*seats)


async def test_a_domain_brings_tls_and_a_new_node_is_found(tmp_path, start_server):
    hosts, port, metrics_port = ["127.0.0.2"], free_port(), free_port()
    first = start_server(host=hosts[0], port=port, metrics_port=metrics_port)
    with caddy(tmp_path, hosts, port, tls=True) as url:
        trusting = ssl.create_default_context(cafile=authority_of(tmp_path))
        assert httpx.get(f"{url}/readyz", verify=trusting).status_code == 200
        assert httpx.get(f"{url}/metrics", verify=trusting).status_code == 404
        for accepted, coding in ("gzip", "gzip"), ("identity", None):
            document = httpx.get(f"{url}/openapi.json", verify=trusting, headers={"Accept-Encoding": accepted})
            assert (document.headers.get("content-encoding"), "paths" in document.json()) == (coding, True)
        assert "threerows_sockets" in httpx.get(f"http://127.0.0.1:{metrics_port}/metrics").text

        hosts[:] = ["127.0.0.3"]
        start_server(host=hosts[0], port=port)
        first.kill()
        async with two_seated(url, url, ssl=trusting) as seats:
            await play_out(*seats)


def test_limits_count_each_client_by_its_real_address(tmp_path, start_server):
    port = free_port()
    start_server(host="127.0.0.2", port=port, trusted_proxies="127.0.0.1", rate_limits=True, limits="players.address=1")

    def register(url, address, claimed):
        with httpx.Client(transport=httpx.HTTPTransport(local_address=address)) as http:
            return http.post(f"{url}/v1/players", json={"name": "West"}, headers={"X-Forwarded-For": claimed})

    with caddy(tmp_path, ["127.0.0.2"], port) as url:
        assert register(url, "127.0.0.8", "127.0.0.20").status_code == 201
        assert register(url, "127.0.0.8", "127.0.0.21").status_code == 429
        assert register(url, "127.0.0.9", "127.0.0.20").status_code == 201
