"""Turns the plan and the Natural Earth layers into the world `Map`."""

import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from pydantic import BaseModel

from nations_royale_env.errors import unknown
from nations_royale_env.maps.build_world.growth import grow_provinces
from nations_royale_env.maps.build_world.natural_earth import (
    DEGREE,
    WIDTH,
    Place,
    read_places,
    read_regions,
)
from nations_royale_env.maps.build_world.tiles import cut_tiles, shared_lengths
from nations_royale_env.maps.graph import hilbert_rank
from nations_royale_env.maps.model import Map
from nations_royale_env.maps.names import name_key
from nations_royale_env.maps.schema import MapFile, NationEntry, Outline, Point, ProvinceEntry

_CREDIT = "Made with Natural Earth (public domain)."
_HILBERT_SIDE = 8192  # the power of two above WIDTH
_SIMPLIFICATION = 0.26 * DEGREE


class Plan(BaseModel):
    """The choices that are ours; plan.toml explains them."""

    sea_lanes: list[str]
    nations: dict[str, str]
    provinces: dict[str, list[str]]


def read_plan() -> Plan:
    return Plan(**tomllib.loads(Path(__file__).with_name("plan.toml").read_text(encoding="utf-8")))


def build_world(folder: Path, plan: Plan) -> Map:
    places = read_places(folder)
    origins = _origins(plan.provinces, places)
    names = sorted(origins, key=lambda name: _curve_rank(origins[name]))
    tiles = cut_tiles(read_regions(folder))
    owners = grow_provinces(tiles, [origins[name] for name in names])
    shapes = np.array([shapely.union_all(tiles.shapes[owners == p]) for p in range(len(names))])
    sizes = _sizes(shapes, places)
    drawn = shapely.set_precision(shapely.coverage_simplify(shapes, _SIMPLIFICATION), 1)
    borders = [(names[a], names[b]) for a, b in shared_lengths(drawn)]  # only those that show
    lanes = [lane.split(" ~ ") for lane in plan.sea_lanes]
    for stray in {end for lane in lanes for end in lane} - set(names):
        raise unknown("province", stray, names)
    provinces = (
        ProvinceEntry(
            name=name,
            size=sizes[p],
            borders=tuple(end for start, end in borders if start == name),
            sea_lanes=tuple(end for start, end in lanes if start == name),
            centre=_centre(drawn[p], origins[name]),
            outline=_outline(drawn[p]),
        )
        for p, name in enumerate(names)
    )
    nations = (NationEntry(name=name, capital=city) for name, city in plan.nations.items())
    return Map.from_file(
        MapFile(
            version=1,
            name="world",
            credit=_CREDIT,
            wrap_width=WIDTH,
            nations=tuple(nations),
            provinces=tuple(provinces),
        )
    )


def _origins(provinces: Mapping[str, Sequence[str]], places: Sequence[Place]) -> dict[str, Place]:
    """Find the place that each province grows from; of two namesakes, the larger."""
    origins = {}
    for country, entries in provinces.items():
        towns = [place for place in places if place.country == country]
        for entry in entries:
            name, _, spellings = entry.partition(" = ")
            keys = [name_key(spelling) for spelling in (spellings or name).split("|")]
            matches = [town for town in towns if name_key(town.name) in keys]
            if not matches:
                raise unknown(f"place in {country}", spellings or name, (t.name for t in towns))
            origins[name] = max(matches, key=lambda town: town.people)
    return origins


def _curve_rank(place: Place) -> int:
    return hilbert_rank(int(place.point.x), int(place.point.y), _HILBERT_SIDE)


def _sizes(shapes: NDArray[Any], places: Sequence[Place]) -> list[int]:
    """Rank the provinces by area times townspeople, and give each third of them a size."""
    town, province = shapely.STRtree(shapes).query_nearest(
        [place.point for place in places], max_distance=DEGREE, all_matches=False
    )
    people = np.bincount(province, [places[t].people for t in town], len(shapes))
    ranks = (shapely.area(shapes) * people).argsort(kind="stable").argsort()
    return (1 + 3 * ranks // len(shapes)).tolist()


def _centre(shape: Any, origin: Place) -> Point:
    """Find the roomiest spot for a label, on the piece of land that the province grew from."""
    home = min(shapely.get_parts(shape), key=origin.point.distance)
    x, y = shapely.maximum_inscribed_circle(home, tolerance=0.5).coords[0]
    return round(x), round(y)


def _outline(shape: Any) -> Outline:
    pieces = sorted(shapely.get_parts(shape), key=lambda piece: -piece.area)
    return tuple(tuple(piece.exterior.coords)[:-1] for piece in pieces)
