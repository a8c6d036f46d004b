import json

import pytest

from nations_royale_env.errors import InputError
from nations_royale_env.maps import load_map

shapely = pytest.importorskip("shapely")
assembly = pytest.importorskip("nations_royale_env.maps.build_world.assembly")

OWN_NAMES = ("ne_10m_admin_1_states_provinces_lakes", "ne_10m_populated_places_simple", "nameascii")
SHORT_NAMES = ("admin1", "places", "name_ascii")
PLAN = assembly.Plan(
    sea_lanes=["East ~ Isle"],
    nations={"Left": "West", "Right": "Isle"},
    provinces={"AAA": ["West", "Middle = Midtown | Middletown", "East"], "BBB": ["Isle"]},
)


def write_layers(folder, names):
    """A strip that is cut at 180 degrees, an islet beside it, an island and a remote rock."""
    regions_file, places_file, name_property = names
    land = [
        ("AAA", (160, 0, 180, 4)),
        ("AAA", (-180, 0, -176, 4)),
        ("AAA", (160, 5, 161, 6)),
        ("BBB", (176, -12, 179, -9)),
        ("BBB", (140, -20, 141, -19)),
    ]
    towns = [("AAA", "West", 162, 2), ("AAA", "Middletown", 170, 2), ("AAA", "East", 178, 2)]
    towns.append(("BBB", "Isle", 177, -10))
    layers = {
        regions_file: [({"adm0_a3": code}, shapely.box(*box)) for code, box in land],
        places_file: [
            ({"adm0_a3": code, name_property: name, "pop_max": 1000}, shapely.Point(x, y))
            for code, name, x, y in towns
        ],
    }
    for file, rows in layers.items():
        features = [{"properties": row, "geometry": shape.__geo_interface__} for row, shape in rows]
        (folder / f"{file}.geojson").write_text(json.dumps({"features": features}))
    return folder


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return assembly.build_world(write_layers(tmp_path_factory.mktemp("own"), OWN_NAMES), PLAN)


def test_provinces_grow_from_their_places_until_they_meet(built):
    assert {built.names[p] for p in built.neighbours("Middle")} == {"West", "East"}
    assert built.neighbours("Isle") == (built.province("East"),)


def test_an_islet_joins_the_nearest_coast_and_a_remote_rock_is_left_out(built):
    assert [len(built.outlines[built.province(name)]) for name in ("West", "Isle")] == [2, 1]


def test_land_across_180_degrees_stays_in_one_piece(built):
    (ring,) = built.outlines[built.province("East")]
    assert max(x for x, _ in ring) == built.wrap_width * (184 + 169) / 360


def test_both_namings_of_the_layers_give_one_map(built, tmp_path):
    assert assembly.build_world(write_layers(tmp_path, SHORT_NAMES), PLAN) == built


def test_a_missing_layer_is_named(tmp_path):
    with pytest.raises(InputError, match="ne_10m_populated_places_simple"):
        assembly.build_world(tmp_path, PLAN)


def test_a_missing_place_is_named(tmp_path):
    plan = PLAN.model_copy(update={"provinces": {"AAA": ["Wets"]}})
    with pytest.raises(InputError, match="unknown place in AAA 'Wets'; choose from West"):
        assembly.build_world(write_layers(tmp_path, SHORT_NAMES), plan)


def test_the_shipped_world_follows_the_plan():
    plan, world = assembly.read_plan(), load_map("world")
    names = [entry.split(" = ")[0] for entries in plan.provinces.values() for entry in entries]
    lanes = [tuple(sorted(map(world.province, lane.split(" ~ ")))) for lane in plan.sea_lanes]
    assert sorted(names) == sorted(world.names)
    assert tuple(sorted(lanes)) == world.sea_lanes
    assert tuple(map(world.province, plan.nations.values())) == world.capitals
