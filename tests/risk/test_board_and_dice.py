from collections import Counter
from itertools import combinations, product
from math import dist

import pytest
from scipy.stats import chisquare

from nations_royale_env.risk import board, layout
from nations_royale_env.risk.bitsets import chained, lowest
from nations_royale_env.risk.dice import losses, sort_faces
from nations_royale_env.risk.game import Move
from nations_royale_env.risk.state import Kind
from tests.risk.boards import T, position


def test_the_board_has_42_territories_and_83_borders():
    assert len(set(board.TERRITORIES)) == 42
    assert len({frozenset(border) for border in board.BORDERS}) == len(board.BORDERS) == 83
    assert chained(0, board.WORLD) == board.WORLD - 1


def test_continents_have_their_sizes_bonuses_and_ways_in():
    def ways_in(land):
        return sum(bool(set(board.NEIGHBOURS[t]) - set(land)) for t in land)

    assert [len(land) for land in board.CONTINENTS.values()] == [9, 4, 7, 6, 12, 4]
    assert board.CONTINENT_BONUS.tolist() == [5, 2, 5, 3, 7, 2]
    assert [ways_in(land) for land in board.CONTINENTS.values()] == [3, 2, 4, 3, 5, 1]


def test_the_lowest_member_of_a_bitset_is_found():
    assert [lowest(0b101 << bit) for bit in range(44)] == list(range(44))


def test_no_two_discs_of_the_drawing_touch():
    assert min(dist(a, b) for a, b in combinations(layout.CENTRES, 2)) > 4 * layout.RADIUS


@pytest.mark.parametrize(
    ("attacking", "defending", "odds"),
    [
        (3, 2, {(0, 2): 2890, (1, 1): 2611, (2, 0): 2275}),
        (2, 2, {(0, 2): 295, (1, 1): 420, (2, 0): 581}),
        (1, 2, {(0, 1): 55, (1, 0): 161}),
        (3, 1, {(0, 1): 855, (1, 0): 441}),
        (2, 1, {(0, 1): 125, (1, 0): 91}),
        (1, 1, {(0, 1): 15, (1, 0): 21}),
    ],
)
def test_all_throws_together_give_the_known_odds(attacking, defending, odds):
    def throws(dice):
        return [
            sort_faces(*faces, *[0] * (3 - dice)) for faces in product(range(1, 7), repeat=dice)
        ]

    assert Counter(losses(a, d) for a in throws(attacking) for d in throws(defending)) == odds


def test_a_long_battle_rolls_fair_dice():
    game = position({"Alaska": 8000}, theirs={"Alberta": 8000})
    rolls = game.play(Move(Kind.ATTACK, T["Alaska"], T["Alberta"], armies=1))[:5000]
    seen = Counter(losses(int(roll[:3]), 10 * int(roll[4:])) for roll in rolls)
    expected = [5000 * ways / 7776 for ways in (2890, 2611, 2275)]
    assert chisquare([seen[0, 2], seen[1, 1], seen[2, 0]], expected).pvalue > 0.001
