"""`render` for every env. What draws is imported only once it is needed."""

from importlib.util import find_spec
from typing import Any

import gymnasium

from nations_royale_env.game.view import View
from nations_royale_env.text.board import board_text


class Screen:
    def __init__(self, mode: str | None) -> None:
        self.mode = mode
        self._window: Any = None

    def render(self, view: View) -> Any:
        if self.mode == "ansi":
            return board_text(view)
        if self.mode == "rgb_array":
            from nations_royale_env.render.picture import picture

            return picture(view)
        if self.mode == "human" and not find_spec("pygame"):
            # Gymnasium allows the terminal, and its checker tries every mode that an env lists.
            print(board_text(view), "\n(The window extra draws the map instead.)\n")
        elif self.mode == "human":
            from nations_royale_env.render.window import Window

            self._window = self._window or Window()
            self._window.show(view)
        else:
            gymnasium.logger.warn('render() needs a render_mode, such as "rgb_array" or "ansi"')
        return None

    def close(self) -> None:
        if self._window is not None:
            self._window.close()
            self._window = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Screen, (self.mode,)  # an open window cannot be copied
