"""The expected figures were worked out from the events below, not by running the code."""

import pytest

from nations_royale_env.arena import events as e
from nations_royale_env.arena.analysis.extraction import extract_turns, summarise
from nations_royale_env.arena.analysis.heuristics import HEURISTICS, heuristics
from tests.arena.analysis.logs import BLUE, GREEN, RED, attack, make_log

THREE = ("one", "two", "three")
MATCH = [
    e.Board(owners=[RED, RED, BLUE, BLUE, GREEN], troops=[1, 1, 2, 5, 1]),
    e.Deploy(seat=RED, territory="A", troops=2),
    e.TurnStarted(seats=[RED], label="Round 1"),
    e.Message(seat=RED, to=BLUE, text="Truce?"),
    e.Deploy(seat=RED, territory="A", troops=3),
    e.Deploy(seat=RED, territory="B", troops=2),
    attack(RED, "A", "C", BLUE, (5, 2), (4, 0)),
    e.Capture(territory="C", owner=RED, loser=BLUE, source="A", troops=4),
    attack(RED, "C", "D", BLUE, (3, 5), (1, 4)),
    attack(RED, "B", "E", GREEN, (1, 1), (1, 0)),
    e.Capture(territory="E", owner=RED, loser=GREEN, source="B", troops=1),
    e.Eliminated(seat=GREEN, by=RED),
    e.Board(owners=[RED, RED, RED, BLUE, RED], troops=[1, 2, 2, 4, 1]),
    e.TurnStarted(seats=[BLUE], label="Round 1"),
    e.Error(seat=BLUE, phase="reinforce", fault="unreadable", reason="no orders"),
    e.Error(seat=BLUE, phase="reinforce", fault="illegal", reason="too many", default="spread"),
    e.Deploy(seat=BLUE, territory="D", troops=3),
    attack(BLUE, "D", "C", RED, (6, 2), (4, 0)),
    e.Capture(territory="C", owner=BLUE, loser=RED, source="D", troops=3),
    e.Board(owners=[RED, RED, BLUE, BLUE, RED], troops=[1, 2, 3, 2, 1]),
    e.TurnStarted(seats=[RED], label="Round 2"),
    e.Trade(seat=RED, cards=["x", "y", "z"], troops=4, held=3, forced=False),
    e.Deploy(seat=RED, territory="A", troops=7),
    e.Fortify(seat=RED, source="A", target="B", troops=1),
    e.TurnStarted(seats=[RED], label="Round 3"),
    e.Trade(seat=RED, cards=["x", "y", "z"], troops=6, held=5, forced=True),
    attack(RED, "A", "C", BLUE, (6, 3), (5, 2)),
    e.Board(owners=[RED, RED, BLUE, BLUE, RED], troops=[6, 3, 2, 2, 1]),
]


@pytest.fixture
def log(tmp_path):
    return make_log(tmp_path, players=THREE, events=MATCH)


def test_every_figure_of_a_busy_seat(log):
    assert heuristics(log)[RED] == pytest.approx(
        {
            "attacks": 4,
            "attacks_per_turn": 4 / 3,
            "superior_share": 2 / 4,
            "mean_advantage": (3 - 2 + 0 + 3) / 4,
            "outnumbered": 1,
            "favourable_share": 2 / 4,  # losses of 1:2, 2:1, 0:1 and 1:1
            "peak_territories": 4,
            "final_territories": 3,
            "captures": 2,
            "losses": 1,
            "deployments": 3,
            "troops_deployed": 12,
            "fortifications": 1,
            "fortifications_per_turn": 1 / 3,
            "fortifications_skipped": 2,
            "trades": 2,
            "forced_trades": 1,
            "first_trade_turn": 2,
            "mean_trade_turn": 2.5,
            "errors": 0,
            "unreadable": 0,
            "errors_per_turn": 0,
        }
    )


def test_every_failed_try_is_an_error_and_some_are_unreadable(log):
    blue = heuristics(log)[BLUE]
    assert (blue["errors"], blue["unreadable"], blue["errors_per_turn"]) == (2, 1, 2)


def test_a_seat_that_never_moved_has_no_rates(log):
    green = heuristics(log)[GREEN]
    assert green["attacks_per_turn"] is green["superior_share"] is green["first_trade_turn"] is None
    assert (green["peak_territories"], green["final_territories"], green["losses"]) == (1, 0, 1)


def test_a_game_of_shared_turns_gives_only_its_groups_and_a_peak_between_boards(tmp_path):
    commander = 7
    events = [
        e.Board(owners=[RED, BLUE, -1, commander, commander], troops=[1] * 5),
        e.TurnStarted(seats=[RED, BLUE], label="0:00"),
        attack(RED, None, "C", -1, (9, 1), (8, 0)),
        e.Capture(territory="C", owner=RED, loser=-1, troops=8),
        e.Capture(territory="C", owner=commander, loser=RED, troops=2),
        e.Fortify(seat=RED, source=None, target="A", troops=1),
        e.Fortify(seat=RED, source=None, target="A", troops=1),
        e.Board(owners=[RED, BLUE, commander, commander, commander], troops=[1] * 5),
        e.TurnStarted(seats=[RED, BLUE], label="0:30"),
    ]
    features = ["attacks", "fortification", "territory"]
    red, blue = heuristics(make_log(tmp_path, events=events, features=features))
    assert {HEURISTICS[key].group for key in red} == {*features, "errors"}
    assert (red["peak_territories"], red["final_territories"]) == (2, 1)
    assert (red["fortifications_per_turn"], red["fortifications_skipped"]) == (1, 1)
    assert blue["fortifications_skipped"] == 2


def test_a_turn_keeps_its_words_and_board_and_is_summarised(log):
    turns = extract_turns(log)
    assert [turn.seats for turn in turns] == [[], [RED], [BLUE], [RED], [RED]]
    assert [(words.to, words.text) for words in turns[1].words()] == [(BLUE, "Truce?")]
    assert (turns[1].territories(RED), turns[1].troops(RED)) == (4, 6)
    assert summarise(turns[1], log.start.seats) == [
        "Red places 5 in A, B; attacks Blue in C, D, losing 3 and killing 3; "
        "attacks Green in E, losing 0 and killing 1; takes C, E.",
        "Green is knocked out by Red.",
    ]
