"""Reads two Natural Earth layers, as GeoJSON, onto the plane that the world is drawn in."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from pydantic import BaseModel

from nations_royale_env.errors import InputError
from nations_royale_env.files import read_model

DEGREE = 20  # of longitude, in drawing units
WIDTH = 360 * DEGREE

_WESTERN_EDGE = -169  # the Bering Strait, where the picture is cut open
_NORTHERN_EDGE = 84
_MAX_LAYER_BYTES = 200_000_000
# Natural Earth's own file name comes first, then a short one.
_REGION_FILES = ("ne_10m_admin_1_states_provinces_lakes.geojson", "admin1.geojson")
_PLACE_FILES = ("ne_10m_populated_places_simple.geojson", "places.geojson")
_RECODED = {"SSD": "SDS"}  # the two layers disagree on South Sudan


class Region(NamedTuple):
    """One connected piece of a state, county or the like."""

    country: str
    shape: shapely.Polygon


class Place(NamedTuple):
    country: str
    name: str
    people: int
    point: shapely.Point


class _Feature(BaseModel):
    properties: dict[str, Any]
    geometry: dict[str, Any]

    def value(self, *keys: str) -> Any:
        """Get a property that goes by several names, and is in capitals in some layers."""
        for key in (*keys, *map(str.upper, keys)):
            if key in self.properties:
                return self.properties[key]
        raise InputError(f"a Natural Earth feature lacks the property {keys[0]}")

    def country(self) -> str:
        code = self.value("adm0_a3")
        return _RECODED.get(code, code)


class _Layer(BaseModel):
    features: list[_Feature]


def read_regions(folder: Path) -> list[Region]:
    return [
        Region(feature.country(), _projected(part))
        for feature in _read_layer(folder, _REGION_FILES)
        if feature.country() != "ATA"
        for part in shapely.get_parts(
            shapely.make_valid(
                shapely.geometry.shape(feature.geometry), method="structure", keep_collapsed=False
            )
        )
    ]


def read_places(folder: Path) -> list[Place]:
    return [
        Place(
            feature.country(),
            feature.value("nameascii", "name_ascii"),
            max(feature.value("pop_max"), 0),
            _projected(shapely.geometry.shape(feature.geometry)),
        )
        for feature in _read_layer(folder, _PLACE_FILES)
    ]


def _read_layer(folder: Path, file_names: tuple[str, ...]) -> list[_Feature]:
    for name in file_names:
        if (folder / name).is_file():
            return read_model(folder / name, _Layer, "layer", _MAX_LAYER_BYTES).features
    raise InputError(f"{folder} holds neither {' nor '.join(file_names)}")


def _projected(shape: Any) -> Any:
    # The tip of Siberia and half of Fiji lie past 180 degrees, and belong on the right.
    turn = 360 if shape.bounds[0] < _WESTERN_EDGE else 0

    def project(degrees: NDArray[np.float64]) -> NDArray[np.float64]:
        x = degrees[:, 0] + turn - _WESTERN_EDGE
        y = _patterson_height(_NORTHERN_EDGE) - _patterson_height(degrees[:, 1])
        return np.column_stack([x, y]) * DEGREE

    return shapely.transform(shape, project)


def _patterson_height(latitude: Any) -> Any:
    """Patterson's projection: cylindrical, so it wraps, and it swells the Arctic only mildly."""
    phi = np.radians(latitude)
    return np.degrees(1.0148 * phi + 0.23185 * phi**5 - 0.14499 * phi**7 + 0.02406 * phi**9)
