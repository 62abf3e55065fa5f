import json

import pytest
from msgspec.json import encode

from tests.clients.python.meddler import from_the_future
from tests.domain.playing import Sitting, random_sitting
from threerows_client import ThreeRowsError
from threerows_client._reading import parse, read
from threerows_client.messages import TableList, View
from threerows_domain.table.view import summary, view
from threerows_protocol.frames import Update


@pytest.mark.parametrize("seed", range(20))
def test_reads_back_exactly_what_the_server_wrote(seed):
    sitting = random_sitting(seed)
    update = Update(1, "mark", tuple(sitting.events), view(sitting.table, 0))
    assert read(Update, parse(encode(update)), sitting.table.game.id) == update
    for table in sitting.states:
        assert read(View, parse(encode(view(table, 0)))) == view(table, 0)


def test_a_list_may_mix_games_known_and_unknown():
    tables = [summary(Sitting(game).table, None) for game in ("east-west", "chinese-poker", "east-west")]
    plain = from_the_future(json.loads(encode(TableList(tuple(tables), None))))
    plain["tables"][2] |= {"game": "pai-gow", "options": {"joker": True}}
    *known, unknown = read(TableList, plain).tables
    assert known == tables[:2]
    assert unknown.options == {"joker": True}


@pytest.mark.parametrize("damage", [{"seq": "9"}, {"seats": "ab"}, {"play": 3}, {"legal": [{}]}, {"game": []}])
def test_an_answer_of_the_wrong_shape_is_a_bad_response(damage):
    plain = json.loads(encode(view(Sitting().fill().table, 0))) | damage
    with pytest.raises(ThreeRowsError) as failure:
        read(View, plain)
    assert failure.value.code == "bad_response"
