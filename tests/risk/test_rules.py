from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nations_royale_env.errors import InputError
from nations_royale_env.risk.bitsets import members_of
from nations_royale_env.risk.board import CONTINENTS, TERRITORIES
from nations_royale_env.risk.bots import BOTS
from nations_royale_env.risk.cards import is_set, set_value
from nations_royale_env.risk.game import Game, IllegalMoveError, Move
from nations_royale_env.risk.rules import income
from nations_royale_env.risk.state import Kind, Phase
from tests.risk.boards import OTHER_WILD, WILD, T, position

PASS = Move(Kind.PASS)


def attack(source, target, until=1, dice=3):
    return Move(Kind.ATTACK, T[source], T[target], until, dice)


def fortify(source, target, armies):
    return Move(Kind.FORTIFY, T[source], T[target], armies)


def place(target, armies):
    return Move(Kind.PLACE, target=T[target], armies=armies)


def trade(*cards):
    return Move(Kind.TRADE, cards=cards)


def capture(game, source, target, armies=5):
    game.play(attack(source, target))
    game.play(Move(Kind.OCCUPY, armies=armies))


def refuses(game, move, reason):
    before = game.digest()
    with pytest.raises(IllegalMoveError, match=reason):
        game.play(move)
    assert game.digest() == before


@pytest.mark.parametrize(("players", "armies"), [(3, 35), (4, 30), (5, 25), (6, 20)])
def test_each_player_starts_with_its_armies_on_evenly_dealt_land(players, armies):
    game = Game(players)
    while game.phase == Phase.SETUP:
        game.play(game.bot_move("random"))
    public = game.public
    held = [public.armies[public.owner == seat] for seat in range(players)]
    assert [land.sum() for land in held] == [armies] * players
    assert {len(land) for land in held} <= {42 // players, 42 // players + 1}
    assert (game.seat, public.round_number, public.armies.min()) == (0, 1, 1)


@pytest.mark.parametrize("bad", [{"players": 2}, {"players": 7}, {"seed": -1}, {"max_rounds": 0}])
def test_a_game_outside_the_limits_is_refused(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        Game(**bad)


@pytest.mark.parametrize(("territories", "armies"), [(1, 3), (11, 3), (12, 4), (14, 4), (15, 5)])
def test_reinforcement_is_a_third_of_the_territories_and_three_at_least(territories, armies):
    assert income(sum(1 << 2 * t for t in range(territories))) == armies


def test_a_whole_continent_adds_its_bonus():
    land = sum(1 << t for t in CONTINENTS["Africa"])
    assert (income(land), income(land & (land - 1))) == (6, 3)


def test_new_armies_go_on_own_land_and_all_of_them_before_any_attack():
    game = position({"Alaska": 4}, Phase.REINFORCE)
    refuses(game, place("Peru", 1), "do not hold")
    refuses(game, place("Alaska", 4), "that many")
    refuses(game, place("Alaska", 0), "that few")
    game.play(place("Alaska", 2))
    refuses(game, attack("Alaska", "Alberta"), "point of the turn")
    refuses(game, PASS, "point of the turn")
    game.play(place("Alaska", 1))
    assert (game.phase, game.public.armies[T["Alaska"]]) == (Phase.ATTACK, 7)


def test_sets_are_worth_more_and_more():
    assert [set_value(n) for n in range(9)] == [4, 6, 8, 10, 12, 15, 20, 25, 30]


def test_a_set_is_three_alike_three_different_or_has_a_wild():
    for cards in combinations([0, 1, 2, 3, 4, 6, 41, WILD, OTHER_WILD], 3):
        assert is_set(*cards) == (max(cards) >= WILD or len({card % 3 for card in cards}) != 2)


def test_a_trade_pays_the_set_value_and_takes_the_cards():
    game = position({"Japan": 1}, Phase.REINFORCE, hands=[[0, 1, 2, 3]])
    refuses(game, trade(0, 1, 3), "not a set")
    refuses(game, trade(0, 0, 0), "not a set")
    refuses(game, trade(0, 1, 5), "do not hold")
    game.play(trade(0, 1, 2))
    assert (game.public.to_place, game.hand(0), game.public.sets_traded) == (7, [3], 1)


def test_the_first_picture_of_own_land_adds_two_armies_there_once_a_turn():
    own = TERRITORIES[1:6]
    game = position(dict.fromkeys(own, 1), Phase.REINFORCE, hands=[range(6)])
    game.play(trade(0, 2, 1))
    game.play(trade(3, 4, 5))
    assert game.public.armies[:6].tolist() == [1, 1, 3, 1, 1, 1]


def test_five_cards_force_a_trade():
    game = position({"Japan": 1}, Phase.REINFORCE, hands=[range(5)])
    refuses(game, place("Japan", 3), "must trade")


def test_an_attack_goes_from_own_land_to_a_rival_next_door():
    game = position({"Alaska": 5, "Alberta": 1})
    refuses(game, attack("Peru", "Brazil"), "do not hold")
    refuses(game, attack("Alaska", "Alberta"), "your own")
    refuses(game, attack("Alaska", "Peru"), "no border")
    refuses(game, attack("Alberta", "Ontario"), "that many")
    refuses(game, Move(Kind.ATTACK, -1, 42), "no such")


@pytest.mark.parametrize(("mine", "theirs", "dice"), [(2, 1, 1), (3, 2, 2), (9, 9, 3), (9, 1, 2)])
def test_one_roll_uses_the_dice_named_against_two_at_most(mine, theirs, dice):
    game = position({"Alaska": mine}, theirs={"Alberta": theirs})
    refuses(game, attack("Alaska", "Alberta", 0, min(mine, 4)), "that many")
    (roll,) = game.play(attack("Alaska", "Alberta", 0, dice))
    assert [len(throw) for throw in roll.split(":")] == [dice, min(theirs, 2)]


def test_a_long_attack_stops_with_exactly_so_many_left():
    for seed in range(20):
        game = position({"Alaska": 12}, theirs={"Alberta": 99}, seed=seed)
        game.play(attack("Alaska", "Alberta", until=5))
        assert game.public.armies[T["Alaska"]] == 5


def test_a_capture_moves_in_at_least_as_many_as_dice_and_leaves_one():
    game = position({"Alaska": 50})
    game.play(attack("Alaska", "Alberta"))
    left = game.public.armies[T["Alaska"]]
    refuses(game, Move(Kind.OCCUPY, armies=2), "that few")
    refuses(game, Move(Kind.OCCUPY, armies=left), "that many")
    refuses(game, PASS, "point of the turn")
    game.play(Move(Kind.OCCUPY, armies=3))
    assert (game.public.owner[T["Alberta"]], game.public.armies[T["Alberta"]]) == (0, 3)


@pytest.mark.parametrize(
    ("targets", "cards"), [([], 0), (["Alberta"], 1), (["Alberta", "Kamchatka"], 1)]
)
def test_a_turn_with_captures_earns_one_card(targets, cards):
    game = position({"Alaska": 50})
    for target in targets:
        capture(game, "Alaska", target)
    game.play(PASS)
    game.play(PASS)
    assert len(game.hand(0)) == cards


def test_the_discards_become_the_deck_when_it_runs_out():
    game = position({"Alaska": 50})
    game.states["deck"], game.states["discards"] = 0, 1 << 7
    capture(game, "Alaska", "Alberta")
    game.play(PASS)
    game.play(PASS)
    assert game.hand(0) == [7]


def test_an_eliminated_player_passes_on_its_cards_and_takes_no_more_turns():
    game = position({"Alaska": 50}, third=["Alberta"], hands=[[0, 1], [], [2, 3, 4]])
    capture(game, "Alaska", "Alberta")
    assert (game.hand(0), game.hand(2), game.phase) == ([0, 1, 2, 3, 4], [], Phase.ATTACK)
    while game.public.round_number == 1:
        game.play(game.bot_move("greedy") if game.phase == Phase.REINFORCE else PASS)
        assert game.seat != 2


def test_six_cards_after_an_elimination_are_traded_down_to_four_and_no_further():
    game = position({"Japan": 50}, third=["Mongolia"], hands=[range(4), [], range(4, 7)])
    capture(game, "Japan", "Mongolia")
    refuses(game, PASS, "point of the turn")
    game.play(trade(0, 1, 2))
    refuses(game, trade(3, 4, 5), "point of the turn")
    game.play(place("Japan", 4))
    assert (game.seat, game.phase) == (0, Phase.ATTACK)


def test_one_fortification_follows_a_chain_of_own_land_and_ends_the_turn():
    game = position({"Alaska": 5, "Alberta": 1, "Ontario": 1, "Peru": 1}, Phase.FORTIFY)
    refuses(game, fortify("Alaska", "Peru", 1), "no chain")
    refuses(game, fortify("Alaska", "Alaska", 1), "no chain")
    refuses(game, fortify("Alaska", "Kamchatka", 1), "do not hold")
    refuses(game, fortify("Alaska", "Ontario", 5), "that many")
    game.play(fortify("Alaska", "Ontario", 4))
    assert (game.public.armies[T["Ontario"]], game.seat) == (5, 1)


def test_holding_the_world_wins():
    game = position(dict.fromkeys(TERRITORIES[1:], 50), third=[])
    capture(game, "Alberta", "Alaska")
    assert (game.phase, game.winner) == (Phase.OVER, 0)
    refuses(game, PASS, "point of the turn")


@pytest.mark.parametrize(("mine", "armies", "winner"), [(20, 9, 1), (21, 2, 0), (21, 1, None)])
def test_at_the_limit_most_territories_wins_then_most_armies_else_a_draw(mine, armies, winner):
    game = position(dict.fromkeys(TERRITORIES[:mine], armies), Phase.FORTIFY, third=[])
    game.public.seat, game.public.max_rounds = 1, 1
    game.play(PASS)
    assert (game.phase, game.winner) == (Phase.OVER, winner)


@settings(max_examples=15)
@given(st.lists(st.sampled_from(BOTS), min_size=3, max_size=6), st.integers(0, 2**60))
def test_armies_and_cards_are_conserved(bots, seed):
    game = Game(len(bots), seed, max_rounds=12)
    public, state = game.public, game.states[0]
    while game.phase != Phase.OVER:
        move = game.bot_move(bots[game.seat])
        expected, had_bonus = public.armies.sum(), public.has_picture_bonus
        rolls = game.play(move)
        expected -= sum(min(map(len, roll.split(":"))) for roll in rolls)
        expected += move.armies if move.kind == Kind.PLACE else 0
        expected += 2 * (public.has_picture_bonus > had_bonus)
        assert public.armies.sum() == expected
        assert (public.armies < 1).sum() == (game.phase == Phase.OCCUPY)
        piles = [*state["hands"].tolist(), int(state["deck"]), int(state["discards"])]
        assert sorted(card for pile in piles for card in members_of(pile)) == list(range(44))
        assert public.hand_size.tolist() == [pile.bit_count() for pile in piles[:6]]
        assert all(public.land[owner] >> t & 1 for t, owner in enumerate(public.owner))
        assert public.land.sum() == 2**42 - 1
