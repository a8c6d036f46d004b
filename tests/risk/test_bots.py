import numba
import numpy as np
import pytest

from nations_royale_env.errors import InputError
from nations_royale_env.risk import Game, Phase, play_bots


def play_by_moves(bots, seed):
    game = Game(len(bots), seed)
    while game.phase != Phase.OVER:
        game.play(game.bot_move(bots[game.seat]))
    return game


@pytest.mark.skipif(numba.config.DISABLE_JIT, reason="too many matches to interpret")
@pytest.mark.parametrize("bots", [("planner", "greedy", "random"), ("planner", "random", "greedy")])
def test_planner_beats_greedy_beats_random_over_1000_rotated_matches(bots):
    wins = dict(zip(bots, np.bincount(play_bots(bots, 1000) + 1, minlength=4)[1:], strict=True))
    assert wins["planner"] > wins["greedy"] + 100
    assert wins["greedy"] > wins["random"] + 100


def test_a_series_in_one_call_has_the_winners_of_games_played_move_by_move():
    bots = ["planner", "planner", "greedy"]
    by_moves = [(play_by_moves(np.roll(bots, -n), 5 + n).winner + n) % 3 for n in range(4)]
    assert play_bots(bots, 4, seed=5).tolist() == by_moves


def test_a_seed_gives_the_same_game_on_every_machine():
    assert play_by_moves(["random", "greedy", "planner"], 0).digest() == "3859e89efdf4ee86"


def test_an_unknown_bot_is_named():
    with pytest.raises(InputError, match="'planer'; choose from planner"):
        play_bots(["planer", "greedy", "random"])
