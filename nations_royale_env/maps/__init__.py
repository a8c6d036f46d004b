"""Maps: the world, generated ones and users' own files. Nothing here loads Numba."""

from nations_royale_env.maps.generator import GENERATED
from nations_royale_env.maps.loading import BUILT_IN, load_map
from nations_royale_env.maps.model import Map
from nations_royale_env.maps.schema import MapFile
from nations_royale_env.maps.sketch import sketch_map

__all__ = ["BUILT_IN", "GENERATED", "Map", "MapFile", "load_map", "sketch_map"]
