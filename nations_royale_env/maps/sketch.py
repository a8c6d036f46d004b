"""Tiny maps in one line, for tests and experiments."""

import re
from collections.abc import Mapping
from itertools import pairwise

from nations_royale_env.errors import unknown
from nations_royale_env.maps.model import Map
from nations_royale_env.maps.schema import MapFile


def sketch_map(
    paths: str, capitals: Mapping[str, str], sizes: Mapping[str, int] | None = None
) -> Map:
    """Make a map from paths: `sketch_map("A-B-C~D, B-E", {"Red": "A", "Blue": "D"}, {"B": 3})`.

    `-` is a border, `~` a sea lane, and a comma starts another path. Provinces are numbered as
    they first appear, and are of size 1 unless `sizes` says otherwise.
    """
    parts = [part.strip() for part in re.split(r"([-~,])", paths)]
    names, signs = parts[::2], parts[1::2]
    links = list(zip(signs, pairwise(names), strict=True))
    sizes = sizes or {}
    for stray in sizes.keys() - names:
        raise unknown("province", stray, names)
    provinces = [
        {
            "name": name,
            "size": sizes.get(name, 1),
            "borders": [end for sign, (start, end) in links if (start, sign) == (name, "-")],
            "sea_lanes": [end for sign, (start, end) in links if (start, sign) == (name, "~")],
        }
        for name in dict.fromkeys(names)
    ]
    nations = [{"name": nation, "capital": capital} for nation, capital in capitals.items()]
    content = {"version": 1, "name": "sketch", "nations": nations, "provinces": provinces}
    return Map.from_file(MapFile.model_validate(content))
