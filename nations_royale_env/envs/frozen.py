"""Let a trained agent, which maps observations to actions, play wherever a policy can."""

from collections.abc import Callable
from typing import Any

from nations_royale_env.envs.interpreter import Interpreter, is_written, written_orders
from nations_royale_env.envs.settings import Settings
from nations_royale_env.errors import InputError, quoted
from nations_royale_env.game.orders import Order
from nations_royale_env.game.rows import order_in, unpack
from nations_royale_env.game.view import View


class FrozenPolicy:
    """A policy for `nr.play`, `nr.evaluate` and rival seats.

    `act(observation)` returns anything that `step` takes; with `masked` it is called as
    `act(observation, mask)`. The other keywords are those of the env that it was trained in.
    """

    def __init__(self, act: Callable[..., Any], masked: bool = False, **keywords: Any) -> None:
        if not callable(act):
            raise InputError(f"act is a function from an observation to an action: {quoted(act)}")
        self._act, self._masked = act, masked
        self._interpreter = Interpreter(Settings.of(**keywords))

    def __call__(self, view: View) -> list[Order]:
        codec, observation = self._interpreter.codec, self._interpreter.observe(view)
        action = (
            self._act(observation, codec.mask(view)) if self._masked else self._act(observation)
        )
        if is_written(action):
            return list(written_orders(action, view.map, codec.max_orders))
        return [order_in(row) for row in unpack(codec.decode(view, action))]
