"""A window on the desktop, for `render_mode="human"`."""

import os
from typing import Any

from nations_royale_env.errors import require
from nations_royale_env.game.view import View
from nations_royale_env.render.picture import HEIGHT, WIDTH, draw

FRAMES_PER_SECOND = 10


class Window:
    """It opens at the first `show`. Once a person has closed it, `show` does nothing."""

    def __init__(self, frames_per_second: float = FRAMES_PER_SECOND) -> None:
        self.frames_per_second = frames_per_second
        self._window: Any = None
        self._clock: Any = None
        self._dismissed = False

    def show(self, view: View) -> None:
        """Draw the view, and wait for as long as keeps to the frame rate."""
        if self._dismissed:
            return
        os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
        pygame = require("pygame", "window")
        if self._window is None:
            pygame.display.init()
            self._window = pygame.Window("Nations Royale", (WIDTH, HEIGHT))
            self._clock = pygame.time.Clock()
        frame = pygame.image.frombytes(draw(view).tobytes(), (WIDTH, HEIGHT), "RGB")
        self._window.get_surface().blit(frame, (0, 0))
        self._window.flip()
        self._clock.tick(self.frames_per_second)
        for event in pygame.event.get():
            if event.type == pygame.WINDOWCLOSE and event.window is self._window:
                self._dismissed = True
                self.close()

    def close(self) -> None:
        if self._window is not None:
            self._window.destroy()
            self._window = None

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy of an environment opens a window of its own."""
        return Window, (self.frames_per_second,)
