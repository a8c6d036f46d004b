"""Small positions to test one rule on."""

from nations_royale_env.risk.board import TERRITORIES
from nations_royale_env.risk.cards import ALL_CARDS
from nations_royale_env.risk.game import Game
from nations_royale_env.risk.state import Phase

T = {name: number for number, name in enumerate(TERRITORIES)}
WILD, OTHER_WILD = 42, 43


def position(mine, phase=Phase.ATTACK, *, third=("Madagascar",), theirs=None, hands=(), seed=0):
    """Seat 0 holds `mine` and is to move, seat 2 holds `third`, and seat 1 all the rest."""
    game = Game(3, seed)
    public = game.public
    public.land[:] = 0
    for name, number in T.items():
        owner = 0 if name in mine else 2 if name in third else 1
        public.owner[number] = owner
        public.armies[number] = {**mine, **(theirs or {})}.get(name, 1)
        public.land[owner] |= 1 << number
    public.round_number, public.phase = 1, phase
    public.to_place = 3 if phase == Phase.REINFORCE else 0
    for seat, cards in enumerate(hands):
        game.states["hands"][0, seat] = sum(1 << card for card in cards)
        public.hand_size[seat] = len(cards)
    game.states["deck"] = ALL_CARDS & ~game.states["hands"].sum()
    return game
