"""Dice. A throw is a number whose digits are the faces, highest first: 641."""

from nations_royale_env.jit import kernel
from nations_royale_env.rng import Stream, draw

ATTACKER_DICE = 3
DEFENDER_DICE = 2


@kernel
def sort_faces(a: int, b: int, c: int) -> int:
    """Make a throw of three faces, of which those not rolled are 0."""
    high, low = max(a, b, c), min(a, b, c)
    return 100 * high + 10 * (a + b + c - high - low) + low


@kernel
def throw(stream: Stream, dice: int) -> int:
    a = 1 + draw(stream, 6)
    b = 1 + draw(stream, 6) if dice > 1 else 0
    c = 1 + draw(stream, 6) if dice > 2 else 0
    return sort_faces(a, b, c)


@kernel
def losses(attack: int, defence: int) -> tuple[int, int]:
    """The attacker's and the defender's losses, comparing two throws from the top."""
    attacker = defender = 0
    for place in (100, 10):
        ours, theirs = attack // place % 10, defence // place % 10
        if ours and theirs:
            if ours > theirs:
                defender += 1
            else:
                attacker += 1
    return attacker, defender
