import hashlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nations_royale_env.errors import InputError
from nations_royale_env.maps import GENERATED, load_map

SEEDS = st.integers(0, 2**64)


@pytest.mark.parametrize("name", GENERATED)
@given(seed=SEEDS)
def test_every_seed_gives_a_playable_map_of_the_stated_size(name, seed):
    board = load_map(name, seed)
    assert (len(board.names), len(board.nations)) == GENERATED[name]
    assert bool(board.sea_lanes) == (name != "duel")


@given(seed=SEEDS)
def test_a_duel_is_its_own_mirror_image(seed):
    board = load_map("duel", seed)
    twin = [board.centres.index((-x, y)) for x, y in board.centres]
    assert twin[board.capitals[0]] == board.capitals[1]
    for p in range(len(twin)):
        assert board.sizes[p] == board.sizes[twin[p]]
        assert {twin[q] for q in board.neighbours(p)} == set(board.neighbours(twin[p]))


@given(seed=SEEDS)
def test_both_halves_of_a_duel_break_ties_in_the_same_order(seed):
    centres = load_map("duel", seed).centres
    assert [(-x, y) for x, y in centres if x <= 0] == [(x, y) for x, y in centres if x >= 0]


@pytest.mark.parametrize("name", GENERATED)
def test_seeds_give_different_maps(name):
    assert len({load_map(name, seed).borders for seed in range(20)}) >= 19


@pytest.mark.parametrize(
    ("name", "digest"),
    [("duel", "8fbf140e2e3a"), ("small", "b93c6828c9c4"), ("random", "e72d7ede07db")],
)
def test_a_seed_gives_the_same_map_for_ever(name, digest):
    text = load_map(name, seed=np.int64(7)).to_file().to_text()
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == digest


@pytest.mark.parametrize("seed", [-1, 1.5, "1", True, None])
def test_a_seed_is_a_whole_number(seed):
    with pytest.raises(InputError, match="seed"):
        load_map("duel", seed)
