"""Announce each winner: python announce.py [SERVER]"""

import sys
from pathlib import Path

from threerows_client.messages import EndedTable
from threerows_client.sync import Client

kept, draft = Path("announced.cursor"), Path("announced.part")

with Client(*sys.argv[1:]) as client:
    if not kept.exists():
        kept.write_text(client.feed_page("now").cursor)
    for item in client.feed(kept.read_text()):
        if isinstance(item, EndedTable) and item.view.winners:
            seats = item.view.seats
            names = [seat.name for number, seat in enumerate(seats) if seat and number in item.view.winners]
            print(f"{' and '.join(names)} won at {item.view.game}: {client.url}/t/{item.view.table}", flush=True)
        draft.write_text(item.cursor)
        draft.replace(kept)  # in one step, so that a crash cannot leave half a cursor
