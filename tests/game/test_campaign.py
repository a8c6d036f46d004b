"""Which war a seed, a number or a set of keywords stands for."""

from collections import Counter

import numpy as np
import pytest

from nations_royale_env.errors import InputError
from nations_royale_env.game.campaign import Campaign
from nations_royale_env.game.setup import KEY_LIMIT, Setup
from nations_royale_env.game.tiers import TIERS
from nations_royale_env.game.war_set import WARS_PER_TIER, nations_of, set_war
from nations_royale_env.maps import load_map, sketch_map

TINY = sketch_map("R-A-B", {"Red": "R", "Blue": "B"})


def test_a_seed_and_an_episode_fix_a_war_and_no_two_are_the_same():
    campaign = Campaign.of()
    assert campaign.setup(5, 2) == Campaign.of().setup(np.int64(5), 2)
    assert len({campaign.setup(s, e).key for s in range(20) for e in range(20)}) == 400


def test_with_no_war_and_no_seed_the_seed_is_0():
    assert Campaign.of().choose(None, None) == Campaign.of().setup(0)


def test_a_seed_of_any_size_is_taken():
    assert 0 <= Campaign.of().setup(2**200 + 1).key < KEY_LIMIT


@pytest.mark.parametrize("tier", TIERS)
def test_the_player_is_drawn_from_all_of_the_tiers_nations(tier):
    setups = map(Campaign.of(tier=tier).setup, range(500))
    assert {setup.map.nations[setup.players[0]] for setup in setups} == set(nations_of(tier))


@pytest.mark.parametrize("tier", TIERS)
def test_the_set_has_60_different_wars_a_tier_that_no_seed_draws(tier):
    wars = [Campaign.of(tier=tier).choose(number, None) for number in range(1, WARS_PER_TIER + 1)]
    assert [war.war for war in wars] == list(range(1, 61))
    assert len({war.key for war in wars}) == 60
    assert {war.map.nations[war.players[0]] for war in wars} <= set(nations_of(tier))
    drawn = (Campaign.of(tier=tier).setup(seed).key for seed in range(50))
    assert max(war.key for war in wars) < KEY_LIMIT // 2 <= min(drawn)


def test_a_named_nation_is_the_first_player_in_every_war():
    campaign = Campaign.of(nation="france")
    firsts = {
        campaign.setup(seed, seats=seats).players[0]
        for seed in range(9)
        for seats in (1, np.int64(5))
    }
    assert firsts == {load_map("world").nation("France")}


def test_seats_may_be_named():
    assert Campaign.of(map=TINY).setup(0, seats=["Blue", "Red"]).players == (1, 0)
    assert Campaign.of(map=TINY).setup(0, seats="Blue").players == (1,)


def test_several_players_are_as_likely_to_start_anywhere():
    campaign = Campaign.of(map="small", pool_size=1)
    starts = Counter(n for seed in range(400) for n in campaign.setup(seed, seats=2).players)
    assert len(starts) == 8
    assert all(70 < count < 130 for count in starts.values())


def test_generated_maps_come_from_the_pool_so_that_others_can_be_held_out():
    def drawn(pool_seed):
        campaign = Campaign.of(map="duel", pool_size=3, pool_seed=pool_seed)
        return {campaign.setup(seed).map for seed in range(40)}

    assert drawn(0) == {load_map("duel", seed=seed) for seed in range(3)}
    assert len(drawn(0) | drawn(1) | drawn(2)) == 9


def test_a_map_may_be_a_file(tmp_path):
    TINY.save(tmp_path / "tiny.json")
    for path in (tmp_path / "tiny.json", str(tmp_path / "tiny.json")):
        assert Campaign.of(map=path).setup(0).map == TINY


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"tier": "medum"}, "unknown tier 'medum'; choose from medium"),
        ({"tier": 2}, "unknown tier 2"),
        ({"nation": "Frnace"}, "unknown nation 'Frnace'; nearest: France"),
        ({"teir": "easy"}, "unknown keyword 'teir'; choose from tier"),
        ({"map": "wrold"}, "wrold"),
        ({"map": 3}, "map is a name or a file's path"),
        ({"pool_size": 0}, "pool_size"),
        ({"pool_seed": -1}, "pool_seed"),
    ],
)
def test_a_bad_keyword_is_named(keywords, cause):
    with pytest.raises(InputError, match=cause):
        Campaign.of(**keywords)


@pytest.mark.parametrize(
    ("keywords", "war", "seed", "cause"),
    [
        ({}, 1, 1, "not both"),
        ({"map": "duel"}, 1, None, "world map alone"),
        ({"nation": "France"}, 1, None, "fixes its nation"),
        *[({}, war, None, "wars 1 to 60") for war in (0, 61, 1.0, True, "1")],
        *[({}, None, seed, "a seed is a whole number") for seed in (-1, 1.5, True, "1")],
    ],
)
def test_a_war_that_cannot_be_chosen_says_why(keywords, war, seed, cause):
    with pytest.raises(InputError, match=cause):
        Campaign.of(**keywords).choose(war, seed)


@pytest.mark.parametrize("seats", [0, 3, [], ["Red", "red"], ["Green"]])
def test_seats_that_the_map_does_not_have_are_refused(seats):
    with pytest.raises(InputError):
        Campaign.of(map=TINY).setup(0, seats=seats)


@pytest.mark.parametrize(
    ("key", "players"),
    [(-1, (0,)), (KEY_LIMIT, (0,)), (0.5, (0,)), (True, (0,)), (0, (2,)), (0, (-1,))],
)
def test_a_setup_checks_its_key_and_players(key, players):
    with pytest.raises(InputError):
        Setup(TINY, "easy", key, players)


def test_a_tier_may_be_in_any_case():
    assert set_war("HARD", 1) == set_war("hard", np.int64(1))
