"""What the SDK sends and returns: the server's own frozen structs, under names that stay put."""

from threerows_client._reading import UnknownMove
from threerows_domain.analysis import MoveAnalysis
from threerows_domain.games.chinese_poker.model import (
    Arrange,
    CardsDealt,
    ChinesePokerOptions,
    ChinesePokerPlay,
    ChinesePokerPosition,
    ChinesePokerResult,
    Declare,
    HandSet,
    Setting,
    Surrender,
)
from threerows_domain.games.east_west.model import (
    BoardDealt,
    CardDrawn,
    CardPlaced,
    DealerCut,
    EastWestOptions,
    EastWestPlay,
    EastWestPosition,
    EastWestResult,
    Place,
)
from threerows_domain.hands import Rank
from threerows_domain.messages import Command, Event, Move
from threerows_domain.table.commands import AddBot, Join, Leave, Rematch, Resign
from threerows_domain.table.events import (
    ClockExtended,
    HandEnded,
    HandStarted,
    PlayerJoined,
    PlayerLeft,
    PlayerResigned,
    RematchOffered,
    TableCreated,
    TableEnded,
)
from threerows_domain.table.view import Summary, View
from threerows_protocol.bodies import Accepted, Credentials, EventPage, GameInfo, Leaderboard, Me, Profile, TableList
from threerows_protocol.frames import Presence

__all__ = [
    "Accepted",
    "AddBot",
    "Arrange",
    "BoardDealt",
    "CardDrawn",
    "CardPlaced",
    "CardsDealt",
    "ChinesePokerOptions",
    "ChinesePokerPlay",
    "ChinesePokerPosition",
    "ChinesePokerResult",
    "ClockExtended",
    "Command",
    "Credentials",
    "DealerCut",
    "Declare",
    "EastWestOptions",
    "EastWestPlay",
    "EastWestPosition",
    "EastWestResult",
    "Event",
    "EventPage",
    "GameInfo",
    "HandEnded",
    "HandSet",
    "HandStarted",
    "Join",
    "Leaderboard",
    "Leave",
    "Me",
    "Move",
    "MoveAnalysis",
    "Place",
    "PlayerJoined",
    "PlayerLeft",
    "PlayerResigned",
    "Presence",
    "Profile",
    "Rank",
    "Rematch",
    "RematchOffered",
    "Resign",
    "Setting",
    "Summary",
    "Surrender",
    "TableCreated",
    "TableEnded",
    "TableList",
    "UnknownMove",
    "View",
]
