"""Risk's moves as the arena's events."""

from nations_royale_env.arena import events
from nations_royale_env.risk.board import TERRITORIES
from nations_royale_env.risk.cards import CARD_NAMES, PICTURE_BONUS, set_value
from nations_royale_env.risk.game import Game, Move
from nations_royale_env.risk.legality import must_trade
from nations_royale_env.risk.state import Kind


def play_and_tell(game: Game, move: Move) -> list[events.AnyEvent]:
    """Make a move, and return what happened."""
    if move.kind == Kind.ATTACK:
        return [_attack(game, move)]
    if move.kind == Kind.OCCUPY:
        return _occupy(game, move)
    if move.kind == Kind.TRADE:
        return [_trade(game, move)]
    seat, source, target = game.seat, TERRITORIES[move.source], TERRITORIES[move.target]
    if move.kind == Kind.PLACE:
        game.play(move)
        return [events.Deploy(seat=seat, territory=target, troops=move.armies)]
    hand = game.hand(seat)
    game.play(move)
    told: list[events.AnyEvent] = []
    if move.kind == Kind.FORTIFY:
        told.append(events.Fortify(seat=seat, source=source, target=target, troops=move.armies))
    drawn = set(game.hand(seat)).difference(hand)
    return told + [events.CardDrawn(seat=seat, card=CARD_NAMES[card]) for card in drawn]


def _attack(game: Game, move: Move) -> events.Attack:
    public = game.public
    armies, before = public.armies, public.armies.tolist()
    dice = game.play(move)
    return events.Attack(
        seat=game.seat,
        source=TERRITORIES[move.source],
        target=TERRITORIES[move.target],
        defender=public.owner[move.target],
        attackers=before[move.source] - 1,
        defenders=before[move.target],
        attackers_after=armies[move.source] - 1,
        defenders_after=armies[move.target],
        dice=dice,
    )


def _occupy(game: Game, move: Move) -> list[events.AnyEvent]:
    public, seat = game.public, game.seat
    loser = public.owner[public.target]
    cards = public.hand_size[loser]
    game.play(move)
    capture = events.Capture(
        territory=TERRITORIES[public.target],
        owner=seat,
        loser=loser,
        source=TERRITORIES[public.source],
        troops=move.armies,
    )
    if public.land[loser]:
        return [capture]
    return [capture, events.Eliminated(seat=loser, by=seat, cards=cards)]


def _trade(game: Game, move: Move) -> events.Trade:
    public = game.public
    before = public.armies.copy()
    trade = events.Trade(
        seat=game.seat,
        cards=[CARD_NAMES[card] for card in move.cards],
        troops=set_value(public.sets_traded),
        held=public.hand_size[game.seat],
        forced=bool(must_trade(public)),
    )
    game.play(move)
    for territory in (public.armies > before).nonzero()[0]:
        trade.bonus, trade.bonus_troops = TERRITORIES[territory], PICTURE_BONUS
    return trade
