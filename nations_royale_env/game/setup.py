"""All that fixes a war before its first order."""

from dataclasses import dataclass

from nations_royale_env.errors import InputError, is_whole, quoted
from nations_royale_env.game.tiers import tier_named
from nations_royale_env.maps import Map

KEY_LIMIT = 2**53  # so that a key survives any JSON reader


@dataclass(frozen=True)
class Setup:
    map: Map
    tier: str
    key: int  # the war key: every secret and every chance follows from it
    players: tuple[int, ...]  # the nations that no commander runs; the first is "the player"
    war: int | None = None  # its number in the war set, if it is one of them

    def __post_init__(self) -> None:
        players = tuple(map(self.map.nation, self.players))
        if not players or len(set(players)) < len(players):
            raise InputError("a war needs at least one player, and a different nation for each")
        if not is_whole(self.key) or not 0 <= self.key < KEY_LIMIT:
            raise InputError(f"a war key is from 0 to 2**53 - 1, not {quoted(self.key)}")
        vars(self).update(tier=tier_named(self.tier), key=int(self.key), players=players)
