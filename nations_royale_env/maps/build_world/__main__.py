"""python -m nations_royale_env.maps.build_world FOLDER [--out FILE]"""

import argparse
from pathlib import Path

from nations_royale_env.errors import InputError, require


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m nations_royale_env.maps.build_world",
        description="Build the world map from Natural Earth.",
    )
    parser.add_argument("folder", type=Path, help="holds the admin-1 and places layers, as GeoJSON")
    parser.add_argument("--out", type=Path, default="world.json", help="default: %(default)s")
    arguments = parser.parse_args()
    try:
        require("shapely", "mapbuild")
        from nations_royale_env.maps.build_world.assembly import build_world, read_plan

        world = build_world(arguments.folder, read_plan())
        world.save(arguments.out)
    except InputError as error:
        parser.exit(2, f"{error}\n")
    print(f"{arguments.out}: {len(world.names)} provinces, {len(world.nations)} nations")


if __name__ == "__main__":
    main()
