import copy
import dataclasses
import pickle
import subprocess
import sys

import numpy as np
import pytest

from nations_royale_env.errors import InputError
from nations_royale_env.limits import MAX_NATIONS, MAX_NEIGHBOURS, MAX_PROVINCES
from nations_royale_env.maps import sketch_map
from nations_royale_env.maps.graph import hilbert_rank

ENDS = {"Red": "A", "Blue": "C"}


def coast():
    capitals = {"Colombia": "Bogota", "South Africa": "Durban"}
    return sketch_map("Bogota-Sao Paulo~Luanda-Durban, Lima-Sao Paulo", capitals, {"Lima": 3})


def chain(length, nations=2):
    path = "-".join(f"P{p}" for p in range(length))
    return sketch_map(path, {f"N{n}": f"P{2 * n}" for n in range(nations)})


def star(arms):
    return sketch_map(", ".join(f"Hub-P{p}" for p in range(arms)), {"Red": "P0", "Blue": "P1"})


def test_a_sketch_numbers_provinces_as_they_appear():
    board = coast()
    assert board.names == ("Bogota", "Sao Paulo", "Luanda", "Durban", "Lima")
    assert board.sizes == (1, 1, 1, 1, 3)
    assert board.capitals == (0, 3)
    assert board.borders == ((0, 1), (1, 4), (2, 3))
    assert board.sea_lanes == ((1, 2),)


def test_neighbours_come_by_land_and_sea_in_order():
    assert coast().neighbours("Sao Paulo") == coast().neighbours(1) == (0, 2, 4)


@pytest.mark.parametrize("typed", ["SAO PAULO", "São Paulo", " sao\u00a0 paulo ", "Sao_Paulo"])
def test_case_accents_and_spacing_do_not_matter(typed):
    assert coast().province(typed) == coast().find(typed) == 1


def test_nations_are_looked_up_like_provinces():
    assert coast().nation("south  africa") == coast().nation(1) == 1


def test_a_numpy_index_becomes_a_plain_int():
    index = coast().province(np.uint8(4))
    assert (index, type(index)) == (4, int)


@pytest.mark.parametrize("value", [-1, 5, np.int64(-1), True, np.True_, 1.0, None, b"Lima", [1]])
def test_only_a_name_or_an_index_in_range_is_a_province(value):
    with pytest.raises(InputError, match="index from 0 to 4"):
        coast().province(value)


def test_a_misspelt_name_is_offered_the_nearest():
    assert coast().find("Luandda") is None
    with pytest.raises(InputError, match="unknown province 'Luandda'; choose from Luanda"):
        coast().province("Luandda")


def test_maps_are_values():
    board = coast()
    assert len({board, coast(), pickle.loads(pickle.dumps(board)), copy.deepcopy(board)}) == 1
    assert board != dataclasses.replace(board, sea_lanes=((1, 2), (2, 4)))
    with pytest.raises(dataclasses.FrozenInstanceError):
        board.name = "other"


def test_a_line_takes_the_short_way_round_a_globe():
    flat = dataclasses.replace(sketch_map("A-B-C", ENDS), centres=((5, 0), (30, 1), (90, 2)))
    globe = dataclasses.replace(flat, wrap_width=100)
    assert flat.line(0, 2) == ((5, 0), (90, 2))
    assert globe.line(0, 1) == ((5, 0), (30, 1))
    assert globe.line(0, 2) == ((5, 0), (-10, 2))
    assert globe.line(2, 0) == ((90, 2), (105, 0))


@pytest.mark.parametrize(
    ("paths", "capitals", "message"),
    [
        ("A-B-C, D", ENDS, "no way leads from A to D"),
        ("A-C-B", ENDS, "capitals A and C touch"),
        ("A~C-B", ENDS, "capitals A and C touch"),
        ("A-B-C", {"Red": "A", "Blue": "A"}, "A is the capital of more than one"),
        ("A-B-B-C", ENDS, "B is its own neighbour"),
        ("A-B-C, B~A", ENDS, "both a border and a sea lane"),
        ("A-B-C-b", ENDS, "two provinces are named 'b'"),
        ("A-B-C", {"Red": "A", "RED": "C"}, "two nations are named 'RED'"),
        ("A-B-C", {"Red": "A"}, "2 to 48 nations, not 1"),
        ("A-B-C", {"Red": "A", "Blue": "Z"}, "'Blue' names an unknown province 'Z'"),
    ],
)
def test_an_unplayable_map_is_refused(paths, capitals, message):
    with pytest.raises(InputError, match=message):
        sketch_map(paths, capitals)


@pytest.mark.parametrize(
    "name", ["12", "Zone 3", "Bogotá", "Trinidad and Tobago", "all", "W ait", "St. Louis", "x" * 33]
)
def test_a_province_name_cannot_be_mistaken_for_part_of_an_order(name):
    with pytest.raises(InputError, match="province name"):
        sketch_map(f"A-{name}-C", ENDS)


@pytest.mark.parametrize("name", ["", "Red\n", "\x1b[31mRed", "=SUM(A1)", "Türkiye", "x" * 33])
def test_a_nation_name_is_short_printable_ascii(name):
    with pytest.raises(InputError, match="nation name"):
        sketch_map("A-B-C", {name: "A", "Blue": "C"})


@pytest.mark.parametrize(
    "change",
    [
        {"capitals": (0, 3)},
        {"capitals": (0, -1)},
        {"capitals": (0,)},
        {"sizes": (1, 4, 1)},
        {"sizes": (1, 1)},
        {"borders": ((0, 1), (1, 2), (1, 3))},
        {"borders": ((-1, 1), (0, 1), (1, 2))},
        {"borders": ((0, 1), (0, 1), (1, 2))},
    ],
)
def test_a_map_made_directly_is_checked_too(change):
    with pytest.raises(InputError):
        dataclasses.replace(sketch_map("A-B-C", ENDS), **change)


@pytest.mark.parametrize(
    ("make", "limit"),
    [(chain, MAX_PROVINCES), (star, MAX_NEIGHBOURS), (lambda n: chain(100, n), MAX_NATIONS)],
)
def test_a_map_may_reach_each_limit_but_not_pass_it(make, limit):
    make(limit)
    with pytest.raises(InputError, match=str(limit)):
        make(limit + 1)


def test_the_hilbert_curve_visits_every_square_in_single_steps():
    squares = sorted(np.ndindex(8, 8), key=lambda square: hilbert_rank(*square, 8))
    assert (np.abs(np.diff(squares, axis=0)).sum(axis=1) == 1).all()


def test_maps_load_without_the_heavy_libraries():
    program = (
        "import sys; from nations_royale_env.maps import BUILT_IN, load_map;"
        "[load_map(name) for name in BUILT_IN];"
        "print({'numba', 'scipy', 'shapely'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
