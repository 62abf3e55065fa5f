"""Who has a socket on a table, whichever node it is on."""

from tests.api.wire import command


async def test_presence_follows_seats_and_spectators_across_nodes(near, far):
    west, east = await near.players(2)
    table = await near.table(west)
    await near.send(table, west, command("join"))
    watcher = await near.socket(table, west)
    await watcher.sees_present([0], 0)
    tabs, stranger = [await far.socket(table, east) for _ in range(2)], await far.socket(table)
    await watcher.sees_present([0], 2)  # a player's two tabs count once

    seq = (await tabs[0].do(command("join")))["seq"]
    for socket in (watcher, stranger):
        await socket.sees_present([0, 1], 1)
    await tabs[0].connection.close()
    stranger.connection.transport.abort()
    await watcher.sees_present([0, 1], 0)
    await tabs[1].connection.close()
    await watcher.sees_present([0], 0)
    assert len(await near.log(table)) == seq


async def test_coming_straight_back_after_a_crowd_left_counts_as_online(near, far):
    table, (west, east) = await near.started()
    watcher = await near.socket(table, west)
    back = await far.dial(table)
    crowd = [await far.socket(table) for _ in range(60)]
    await crowd[0].sees_present([0], 60)
    for socket in crowd:
        socket.connection.transport.abort()
    await far.view(table)
    await back.say({"type": "hello", "token": east.token})
    await watcher.sees_present([0, 1], 0)

    # A crowd of the same size on another table makes the node pause for as long again, twice over.
    other, _ = await near.started()
    clock = [await far.socket(other) for _ in range(60)]
    for spectators in (60, 59, 58):
        await clock[0].sees_present([], spectators)
        clock.pop().connection.transport.abort()
    await near.socket(table)
    await watcher.until(lambda frame: frame.get("spectators") == 1)
    assert watcher.presence["online"] == [0, 1]
