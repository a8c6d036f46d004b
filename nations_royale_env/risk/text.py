"""The rules, and what one seat sees, in words."""

from collections.abc import Sequence

from nations_royale_env.risk.board import BONUSES, CONTINENTS, NEIGHBOURS, TERRITORIES
from nations_royale_env.risk.cards import CARD_NAMES, set_value
from nations_royale_env.risk.game import Game
from nations_royale_env.risk.rules import income

RULES = """\
Risk is a war for 42 territories. Hold them all and you win. If the last round ends first, the \
player with the most territories wins; a tie goes to the most armies, and a tie in both is a draw.

The territories are dealt with one army on each. Then each player in turn places the rest of its \
starting armies. After that a turn has three parts.

1. Reinforce. You get one army for every three territories (3 at least), plus the bonus of each \
continent that you hold whole. Place them all on your own territories.
2. Attack, as often as you like, from your territory to a bordering one. One army always stays \
behind. You roll up to 3 dice, one per attacking army, and the defender rolls 2 (1 for a lone \
army). Highest meets highest and second meets second; the lower die loses an army, and a tie goes \
to the defender. When the last defender falls you move in at least as many armies as you last \
rolled dice.
3. Fortify, once: move armies from one territory to another along a chain of your own territories.

Cards. A turn with a capture earns one secret card: infantry, cavalry, artillery or wild. Three \
alike, three all different, or any two with a wild are a set. While reinforcing you may trade sets \
for armies. The sets traded in the game, by anyone, are worth 4, 6, 8, 10, 12, 15, and then 5 more \
each. With 5 cards or more you must trade. Once in a turn, the first traded card that pictures a \
territory of yours adds 2 armies there. Take a player's last territory and you get its cards; if \
that gives you 6 or more, you trade down to 4 or fewer at once, place those armies and fight on."""


def board_text(game: Game, seat: int | None, names: Sequence[str]) -> str:
    """The board as `seat` sees it; with None, as an onlooker does."""
    public = game.public
    owners, armies = public.owner.tolist(), public.armies.tolist()
    when = (
        f"Round {public.round_number} of {public.max_rounds}"
        if public.round_number
        else "Setting up"
    )
    lines = [f"{when}. The next set of cards is worth {set_value(public.sets_traded)}."]
    lines += ["", "Players, in turn order:"]
    for other, name in enumerate(names):
        held = [count for owner, count in zip(owners, armies, strict=True) if owner == other]
        standing = (
            f"territories {len(held)}, armies {sum(held)}, cards {public.hand_size[other]}, "
            f"new armies a turn {income(public.land[other])}"
        )
        lines.append(f"- {name}{' (you)' * (other == seat)}: {standing if held else 'out'}")
    for continent, members in CONTINENTS.items():
        lines += ["", f"{continent} (bonus {BONUSES[continent]}):"]
        lines += [
            f"- {TERRITORIES[t]}: {names[owners[t]]} {armies[t]}; borders "
            + ", ".join(TERRITORIES[other] for other in NEIGHBOURS[t])
            for t in members
        ]
    if seat is not None:
        hand = ", ".join(CARD_NAMES[card] for card in game.hand(seat))
        lines += ["", f"Your cards: {hand or 'none'}"]
    return "\n".join(lines)
