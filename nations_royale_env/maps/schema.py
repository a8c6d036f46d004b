"""The map file: JSON that refers to provinces by name, so that a person can write it."""

from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, model_validator

from nations_royale_env.errors import InputError

FORMAT_VERSION = 1
MAX_FILE_BYTES = 8_000_000
MAX_OUTLINE_POINTS = 100_000  # so that any map, once saved, is within the limit on files
MAX_COORDINATE = 1_000_000

Point: TypeAlias = tuple[float, float]
Outline: TypeAlias = tuple[tuple[Point, ...], ...]  # a ring for each piece of land, with no holes

_Coordinate = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE, allow_inf_nan=False)]
_Point = tuple[_Coordinate, _Coordinate]
_Ring = Annotated[tuple[_Point, ...], Field(min_length=3)]


class _Entry(BaseModel):
    # A misspelt key would otherwise drop a border in silence.
    model_config = ConfigDict(extra="forbid", frozen=True)


class ProvinceEntry(_Entry):
    name: str
    size: int = 1
    borders: tuple[str, ...] = ()  # naming a border or lane at one of its ends is enough
    sea_lanes: tuple[str, ...] = ()
    centre: _Point | None = None
    outline: Annotated[tuple[_Ring, ...], Field(min_length=1)] | None = None


class NationEntry(_Entry):
    name: str
    capital: str


class MapFile(_Entry):
    """The shape of a map file. `Map.from_file` checks that it makes a playable map."""

    version: Literal[1]
    name: str
    credit: Annotated[str, Field(max_length=500, pattern=r"^\P{C}*$")] = ""
    wrap_width: Annotated[_Coordinate, Field(gt=0)] | None = None
    nations: tuple[NationEntry, ...]
    provinces: tuple[ProvinceEntry, ...]

    @model_validator(mode="before")
    @classmethod
    def _refuse_newer_formats(cls, content: Any) -> Any:
        version = content.get("version") if isinstance(content, dict) else None
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise InputError(
                f"the map is in format version {version} and this release reads version "
                f"{FORMAT_VERSION}: upgrade nations-royale-env"
            )
        return content

    def to_text(self) -> str:
        """Write the JSON with a line for each nation and province, to be edited and compared."""
        head = self.model_dump_json(exclude={"nations", "provinces"}, exclude_defaults=True)
        nations, provinces = (
            ",\n".join(entry.model_dump_json(exclude_defaults=True) for entry in entries)
            for entries in (self.nations, self.provinces)
        )
        return f'{head[:-1]},\n"nations":[\n{nations}\n],\n"provinces":[\n{provinces}\n]}}\n'
