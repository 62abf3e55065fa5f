"""zlib's preset dictionary for the archive: text that most logs hold, so that a short log need not spell it out.

It is part of the stored format. Change one byte, and no chunk that has been written can be read.
"""

VOCABULARY = (
    b'"game":"chinese-poker","scoring":"type":"hand_set","type":"cards_dealt","front":["middle":["back":["natural":null,'
    b'"royalties":"foul":false,"type":"player_resigned","reason":"resigned","reason":"abandoned","auto":true'
    b'"category":"straight","category":"flush","category":"full_house","label":"Straight, Flush, Full house, Three '
    b"aces kings queens jacks tens nines eights sevens sixes fives fours threes twos"
    b'[{"type":"table_created","format":1,"table":"","game":"east-west","seats":2,"hands":1,"options":'
    b'{"ace_low_straight":false,"flush_beats_full_house":false},"host":"","commitment":"","turn_seconds":null,'
    b'"private":false,"bot_pace":"human","quick_match":false,"invited":null,"rules_version":1,"rated":false,'
    b'"title":null,"tournament":null,"show_seconds":null,"wait_seconds":3600,"rematch_of":null,"queue":null}]secret'
    b'[{"type":"player_joined","seat":0,"player":"","name":"","entropy":"","bot":null,"skill":null,"program":false},'
    b'{"type":"hand_started","hand":1,"extra":false},{"type":"dealer_cut","cuts":[["]]},'
    b'{"type":"board_dealt","dealer":0,"board":["'
    b'{"type":"hand_ended","hand":1,"seed":"","shown":{"dealer":1,"board":[""],"rows":[[["]]],"drawn":null},'
    b'"result":{"points":[-1,1],"rows":[[{"cards":[""],"category":"high_card","label":"Ace high"},{"cards":["'
    b'"],"category":"two_pair","label":"Two pair, "],"category":"pair","label":"Pair of s"}]],"row_winners":[1,0,1]}},'
    b'{"type":"table_ended","reason":"completed","scores":[1,-1],"winners":[0]}]'
    b'events[{"type":"card_placed","seat":0,"card":"","row":1},{"type":"card_drawn","seat":1,"card":"'
    b'"}][{"type":"card_placed","seat":1,"card":"","row":2},{"type":"card_drawn","seat":0,"card":"'
)
