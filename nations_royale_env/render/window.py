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
        # pygame's one display, since other packages install the original pygame, which has no more.
        if self._window is None or pygame.display.get_surface() is None:
            pygame.display.init()
            pygame.display.set_caption("Nations Royale")
            pygame.display.set_mode((WIDTH, HEIGHT))
            self._window, self._clock = pygame.display, pygame.time.Clock()
        frame = pygame.image.frombytes(draw(view).tobytes(), (WIDTH, HEIGHT), "RGB")
        self._window.get_surface().blit(frame, (0, 0))
        self._window.flip()
        self._clock.tick(self.frames_per_second)
        if any(event.type == pygame.QUIT for event in pygame.event.get()):
            self._dismissed = True
            self.close()

    def close(self) -> None:
        if self._window is not None:
            self._window.quit()
            self._window = None

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy of an environment opens the window for itself."""
        return Window, (self.frames_per_second,)
