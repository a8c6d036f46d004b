"""A campaign: the endless series of wars that a tier, a map and a seed stand for."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from nations_royale_env.errors import InputError, explain, is_whole, quoted, unknown
from nations_royale_env.game.setup import KEY_LIMIT, Setup
from nations_royale_env.game.tiers import tier_named
from nations_royale_env.game.war_set import nations_of, set_war
from nations_royale_env.jit import entry_kernel, kernel
from nations_royale_env.maps import GENERATED, Map, load_map
from nations_royale_env.records import Array
from nations_royale_env.rng import derive

MAX_POOL_SIZE = 1024
SEED_LIMIT = 2**61  # seeds count modulo this
_FIRST_DRAWN_KEY = KEY_LIMIT // 2  # the war set's keys are small, so no seed can draw one
_MAP_DRAW, _START_DRAW, _SEATS_DRAW = range(100, 103)  # beyond the purposes that wars use


class Campaign(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", arbitrary_types_allowed=True)

    tier: str = "easy"
    map: str | Path | Map = "world"
    nation: str | None = None
    pool_size: Annotated[int, Field(ge=1, le=MAX_POOL_SIZE)] = 64  # of generated maps
    pool_seed: Annotated[int, Field(ge=0, lt=2**32)] = 0

    @classmethod
    def of(cls, **keywords: Any) -> Self:
        """Check users' keywords, the map and the nation too, or raise `InputError`."""
        for keyword in keywords:
            if keyword not in cls.model_fields:
                raise unknown("keyword", keyword, cls.model_fields)
        try:
            campaign = cls(**keywords)
        except ValidationError as error:
            raise InputError(explain(error)) from None
        _ = campaign.starts
        return campaign

    @field_validator("tier", mode="before")
    @classmethod
    def _check_tier(cls, tier: object) -> str:
        return tier_named(tier)

    @field_validator("map", mode="plain")
    @classmethod
    def _check_map(cls, world: object) -> str | Path | Map:
        if not isinstance(world, str | Path | Map):
            raise InputError(f"map is a name or a file's path, not {quoted(world)}")
        return world

    @property
    def is_generated(self) -> bool:
        return self.map in GENERATED

    @property
    def map_count(self) -> int:
        return self.pool_size if self.is_generated else 1

    @cached_property
    def first_map(self) -> Map:
        """Every map of a campaign has as many provinces and nations as this one."""
        if isinstance(self.map, Map):
            return self.map
        return load_map(self.map, seed=self._first_map_seed if self.is_generated else 0)

    @cached_property
    def starts(self) -> Array:
        """The nations that the player's is drawn from."""
        world = self.first_map
        names: Sequence[str] = world.nations
        if self.nation is not None:
            names = [self.nation]
        elif self._is_world:
            names = nations_of(self.tier)
        return np.array([world.nation(name) for name in names], np.int64)

    def map_at(self, index: int) -> Map:
        if index == 0 or isinstance(self.map, Map):
            return self.first_map
        return load_map(self.map, seed=self._first_map_seed + index)

    def setup(
        self, seed: int, episode: int = 0, seats: int | Sequence[str] = 1, hosted: bool = False
    ) -> Setup:
        """A seed's war number `episode`. `seats` is a count of players, or their nations.

        Several players start anywhere, each as likely as the next. But if a nation is named or
        the war is `hosted`, the first starts where it would have alone.
        """
        key, map_index, start = _draw_war(check_seed(seed), episode, self.map_count, self.starts)
        world = self.map_at(map_index)
        if not isinstance(seats, int | np.integer):
            named = [seats] if isinstance(seats, str) else seats
            return Setup(world, self.tier, key, tuple(map(world.nation, named)))
        if not 1 <= seats <= len(world.nations):
            raise InputError(f"this map seats 1 to {len(world.nations)} players, not {seats}")
        if seats == 1:
            return Setup(world, self.tier, key, (start,))
        drawn = sorted(range(len(world.nations)), key=lambda n: _seat_draw(key, n))
        if hosted or self.nation is not None:
            drawn.sort(key=lambda n: n != start)
        return Setup(world, self.tier, key, tuple(drawn[:seats]))

    def set_war(self, number: int) -> Setup:
        if not self._is_world:
            raise InputError("the wars of the set are fought on the world map alone")
        if self.nation is not None:
            raise InputError("a war of the set fixes its nation; give either, not both")
        return set_war(self.tier, number)

    def choose(self, war: int | None, seed: int | None) -> Setup:
        """A war of the set, or a seed's first war; with neither, that of seed 0."""
        if war is not None and seed is not None:
            raise InputError("give either a war of the set or a seed, not both")
        return self.setup(0 if seed is None else seed) if war is None else self.set_war(war)

    @property
    def _first_map_seed(self) -> int:
        return self.pool_seed * MAX_POOL_SIZE  # so that no two pools share a map

    @property
    def _is_world(self) -> bool:
        return self.first_map.name == "world" and self.first_map == load_map("world")


def check_seed(seed: object) -> int:
    if not is_whole(seed) or seed < 0:
        raise InputError(f"a seed is a whole number from 0 up, not {quoted(seed)}")
    return int(seed) % SEED_LIMIT


@kernel
def draw_war(seed: int, episode: int, map_count: int, starts: Array) -> tuple[int, int, int]:
    """Draw a war key, and from it the map and the player's nation."""
    key = _FIRST_DRAWN_KEY + derive(seed, episode) % _FIRST_DRAWN_KEY
    start = starts[derive(key, _START_DRAW) % len(starts)]
    return key, derive(key, _MAP_DRAW) % map_count, int(start)


@entry_kernel
def _draw_war(seed: int, episode: int, map_count: int, starts: Array) -> tuple[int, int, int]:
    return draw_war(seed, episode, map_count, starts)


@entry_kernel
def _seat_draw(key: int, nation: int) -> int:
    return derive(derive(key, _SEATS_DRAW), nation)
