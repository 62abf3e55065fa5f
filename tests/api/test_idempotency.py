"""A request that is sent again is answered again, and applied once."""

import asyncio

from tests.api.wire import body, command, play_out, refusal

EAST_WEST = {"game": "east-west"}


async def test_a_command_sent_again_gets_its_first_seq_and_the_current_view(near, far):
    table, players = await near.started()
    mover, move = await near.next_move(table, players)
    first = await near.send(table, mover, move)
    now = await near.move(table, players, 3)
    for door in (near, far):
        again = await door.send(table, mover, dict(reversed(move.items())))
        assert (again["seq"], again["view"]["seq"]) == (first["seq"], now["seq"])
        ack = await (await door.socket(table, mover)).ask(move)
        assert ack == {"type": "ack", "ack": move["id"], "seq": first["seq"]}
        assert refusal(await door.offer(table, mover, move | {"row": 1})) == (409, "id_reused")


async def test_a_join_sent_again_after_leaving_does_not_seat_again(near, far):
    player = await near.player()
    table, join = await near.table(player), command("join")
    await near.send(table, player, join)
    await near.send(table, player, command("leave"))
    again = await far.send(table, player, join)
    assert (again["seq"], again["view"]["seats"]) == (2, [None, None])


async def test_an_id_belongs_to_one_player_at_one_table(near):
    players = await near.players(2)
    for table in (await near.table(players[0]), await near.table(players[0])):
        seats = [(await near.send(table, player, command("join", id="1")))["view"]["seat"] for player in players]
        assert seats == [0, 1]


async def test_ids_are_remembered_across_checkpoints_and_without_them(near, far, stored):
    table, players = await near.started(hands=11)
    await far.view(table)
    made, _ = await play_out(table, players, near)
    head = (await near.view(table))["seq"]
    assert head > 512
    for has_checkpoints in (True, False):
        for move, seq in made[::6]:
            for door in (near, far):
                assert (await door.send(table, players[0], move))["seq"] == seq
                # A rematch would be accepted here, so only the old receipt can stop it.
                reused = await door.offer(table, players[0], command("rematch", id=move["id"]))
                assert refusal(reused) == (409, "id_reused")
        assert stored.redis.delete(stored.checkpoints(table)) == has_checkpoints
    assert (await far.view(table))["seq"] == head


async def test_losing_the_checkpoints_in_mid_game_disturbs_nobody(near, far, stored):
    table, players = await near.started("chinese-poker", hands=130)
    sockets = [await near.socket(table, players[0], after=0), await far.socket(table, players[1], after=0)]
    watcher = await near.socket(table)
    playing = asyncio.gather(*(socket.play_out() for socket in sockets))
    await watcher.reaches(300)
    assert stored.redis.delete(stored.checkpoints(table))
    made, _ = await playing
    assert len(made) == 130
    assert all([event["seq"] for event in socket.events] == list(range(1, 785)) for socket in sockets)
    for move, seq in made[::10]:
        assert (await far.send(table, players[0], move))["seq"] == seq


async def test_one_idempotency_key_makes_one_table(near, far):
    host = await near.player()
    asks = [door.post("/v1/tables", EAST_WEST, host, idempotency_key="k") for door in (near, far) * 5]
    (table,) = {body(response, 201)["table"] for response in await asyncio.gather(*asks)}
    spelt_out = EAST_WEST | {"seats": 2, "hands": 1, "options": {"ace_low_straight": False}}
    assert body(await far.post("/v1/tables", spelt_out, host, idempotency_key="k"), 201)["table"] == table
    assert [found["table"] for found in (await near.read("/v1/me", host))["tables"]] == [table]


async def test_an_idempotency_key_with_other_content_is_refused(near, far):
    host = await near.player()
    body(await near.post("/v1/tables", EAST_WEST, host, idempotency_key="k"), 201)
    for change in ({"hands": 2}, {"private": True}, {"game": "chinese-poker"}, {"options": {"ace_low_straight": True}}):
        response = await far.post("/v1/tables", EAST_WEST | change, host, idempotency_key="k")
        assert refusal(response) == (409, "id_reused")
    for key in ("", "k" * 256):
        assert refusal(await far.post("/v1/tables", EAST_WEST, host, idempotency_key=key)) == (400, "bad_request")


async def test_an_idempotency_key_belongs_to_one_player(near):
    made = [await near.post("/v1/tables", EAST_WEST, host, idempotency_key="k") for host in await near.players(2)]
    assert len({body(response, 201)["table"] for response in made}) == 2


async def test_a_node_that_starts_from_a_checkpoint_knows_every_id_before_it(near, far, stored):
    """Both with the checkpoints' receipts, and with checkpoints as the earlier releases wrote them, which have none."""
    for older in (False, True):
        table, players = await near.started("chinese-poker", hands=90)
        made, _ = await play_out(table, players, near)
        assert stored.redis.hmget(stored.checkpoints(table), "r1", "r2").count(None) == 0
        if older:
            stored.redis.hdel(stored.checkpoints(table), "r1", "r2")
        for move, seq in [*made[::10], *made[41:44], *made[84:87]]:
            assert (await far.send(table, players[0], move))["seq"] == seq
        await far.send(table, players[1], command("rematch", id=made[0][0]["id"]))


async def test_an_id_of_any_text_is_known_to_a_node_that_only_heard_of_it(near, far):
    table, players = await near.started()
    watcher = await far.socket(table)
    mover, move = await near.next_move(table, players)
    move["id"] = "1\n2\n\u2665:"
    seq = (await near.send(table, mover, move))["seq"]
    await watcher.reaches(seq)
    assert (await far.send(table, mover, move))["seq"] == seq
