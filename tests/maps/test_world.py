import hashlib
from itertools import combinations, pairwise
from statistics import median

import pytest

from nations_royale_env.maps import BUILT_IN, load_map
from nations_royale_env.maps.graph import adjacency, hops_from
from nations_royale_env.maps.loading import WORLD_FILE

WORLD = load_map("world")


def test_the_world_has_320_provinces_and_48_nations_in_a_small_file():
    assert (len(WORLD.names), len(WORLD.nations)) == (320, 48)
    assert WORLD_FILE.stat().st_size < 1_000_000
    assert "Natural Earth" in WORLD.credit


def test_what_wars_depend_on_never_changes():
    # Stored replays, the war set and the tiers' calibration all rest on these.
    facts = (
        WORLD.names,
        WORLD.sizes,
        WORLD.nations,
        WORLD.capitals,
        WORLD.borders,
        WORLD.sea_lanes,
    )
    assert hashlib.sha256(repr(facts).encode()).hexdigest()[:12] == "e12b38844e87"


@pytest.mark.parametrize(
    ("nation", "capital"),
    [
        ("France", "Paris"),
        ("Germany", "Berlin"),
        ("Colombia", "Bogotá"),
        ("Argentina", "Buenos Aires"),
        ("Peru", "Lima"),
        ("Australia", "Canberra"),
    ],
)
def test_nations_start_at_their_real_capitals(nation, capital):
    assert WORLD.capitals[WORLD.nation(nation)] == WORLD.province(capital)


def test_lyon_borders_paris():
    assert tuple(sorted(map(WORLD.province, ("Lyon", "Paris")))) in WORLD.borders


def test_no_province_is_a_dead_end():
    assert min(len(WORLD.neighbours(p)) for p in range(320)) >= 2


def test_no_nation_shares_a_name_with_a_province():
    assert [nation for nation in WORLD.nations if WORLD.find(nation) is not None] == []


def test_several_lanes_cross_the_date_line_and_several_join_the_americas_to_the_old_world():
    by_land = adjacency(320, WORLD.borders)
    new, old = (
        {p for p, hops in enumerate(hops_from(WORLD.province(city), by_land)) if hops < 320}
        for city in ("Lima", "Paris")
    )
    pacific = {(a, b) for a, b in WORLD.sea_lanes if WORLD.line(a, b)[1] != WORLD.centres[b]}
    atlantic = [lane for lane in set(WORLD.sea_lanes) - pacific if new & {*lane} and old & {*lane}]
    assert len(pacific) >= 4 and len(atlantic) >= 4


@pytest.mark.parametrize("name", ["world", "random"])
def test_neighbours_have_nearby_indices(name):
    assert median(b - a for a, b in load_map(name).borders) <= 4


@pytest.mark.parametrize("name", BUILT_IN)
def test_two_provinces_border_exactly_where_their_outlines_share_a_side(name):
    board = load_map(name)
    users = {}
    for p, outline in enumerate(board.outlines):
        for ring in outline:
            for side in pairwise((*ring, ring[0])):
                users.setdefault(frozenset(side), []).append(p)
    assert {pair for row in users.values() for pair in combinations(row, 2)} == set(board.borders)


@pytest.mark.parametrize("name", BUILT_IN)
def test_outlines_are_sound_and_hold_their_centres(name):
    shapely = pytest.importorskip("shapely")
    board = load_map(name)
    shapes = [shapely.MultiPolygon(list(map(shapely.Polygon, rings))) for rings in board.outlines]
    assert shapely.is_valid(shapes).all()
    assert shapely.contains(shapes, shapely.points(board.centres)).all()
