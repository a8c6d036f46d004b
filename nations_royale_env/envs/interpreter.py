"""What an env does for one seat of a `War`, whichever form its actions and observations take."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from nations_royale_env.envs.choosing import choose_actions
from nations_royale_env.envs.settings import Settings
from nations_royale_env.game.orders import Order
from nations_royale_env.game.view import View
from nations_royale_env.game.war import War
from nations_royale_env.players.names import Player
from nations_royale_env.records import Array
from nations_royale_env.text.board import board_text
from nations_royale_env.text.reply import parse_reply


class Interpreter:
    """Stands between a war's seats and the spaces that `settings` choose. It holds no war."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.codec = settings, settings.codec()

    def orders_in(self, action: Any, war: War, nation: int) -> Iterable[Order] | Array:
        """Read a reply, a list of orders or numbers as something that `War.step` takes."""
        if isinstance(action, str):
            return parse_reply(action, war.setup.map, self.settings.max_orders).given
        if holds_orders(action):
            return [action] if isinstance(action, Order) else action
        return self.codec.decode(war.view(nation), action)

    def observe(self, view: View) -> Any:
        mode = self.settings.observation_mode
        if mode == "text":
            return board_text(view)
        tensor = self.codec.observe(view)
        return {**tensor, "text": board_text(view)} if mode == "both" else tensor

    def choose(self, player: Player, war: War, nations: Iterable[int], salt: int) -> Array:
        seats = np.array([(0, 0, nation) for nation in nations], np.int64).reshape(-1, 3)
        records, views = (war.state, war.atlas, war.rules), map(war.view, seats[:, 2])
        return choose_actions(player, self.codec, records, seats, views, salt)


def is_written(action: object) -> bool:
    """Is this a reply or orders, rather than numbers?"""
    return isinstance(action, str) or holds_orders(action)


def holds_orders(action: object) -> bool:
    if isinstance(action, list | tuple):
        return not action or any(isinstance(item, Order) for item in action)
    return isinstance(action, Order)


def info_of(outcome: Any, score: Any, share: Any, orders: Any, refused: Any) -> dict[str, Any]:
    return {
        "score": score,
        "share": share,
        "outcome": outcome,
        "orders": orders,
        "refused": refused,
    }
