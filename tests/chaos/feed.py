"""A follower of `GET /v1/feed`, and the check of what it was given."""

from collections.abc import Collection, Iterator, Sequence

from tests.chaos.history import FeedPage, History
from tests.chaos.nodes import Nodes


async def follow_feed(nodes: Nodes, history: History, *, for_ever: bool) -> None:
    """From the last cursor on, through any node. Unless `for_ever`, it stops at the feed's end."""
    while True:
        after = {"after": history.feed[-1].cursor} if history.feed else {}
        page = await nodes.get("/v1/feed", **after, limit=20, wait=2)
        ids = [item["view"][item["kind"]] for item in page["items"]]
        history.feed.append(FeedPage(ids, page["cursor"], page["resync"]))
        history.counts["feed resyncs"] += page["resync"]
        if not (for_ever or ids or page["resync"]):
            return


def check_feed(pages: Sequence[FeedPage], ended: Collection[str], may_resync: bool) -> Iterator[str]:
    """Every violation. `ended` holds the ids of the run's tables and tournaments."""
    since_resync: set[str] = set()
    for page in pages:
        if page.resync:
            since_resync.clear()
            yield from [] if may_resync else ["the feed said resync, though the journal never went back"]
        for id in page.ids:
            yield from [f"the feed repeated {id} with no resync"] if id in since_resync else []
            since_resync.add(id)
    given = {id for page in pages for id in page.ids}
    yield from (f"the feed missed {id}" for id in ended if id not in given)
    yield from (f"the feed gave {id}, which no client was given" for id in given.difference(ended))
