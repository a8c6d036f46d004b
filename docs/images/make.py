"""Draw the README's animation: the first war of the set on Hard that the expert wins.

Run: python docs/images/make.py
"""

from pathlib import Path

import nations_royale_env as nr
from nations_royale_env.render.video import write_video

SECONDS = 6  # of animation, before the last frame is held
MAX_BYTES = 1_500_000

if __name__ == "__main__":
    results = (nr.play("expert", "hard", war=war) for war in range(1, 61))
    victory = next(result for result in results if result.outcome == "won")
    file = Path(__file__).with_name("war.gif")
    write_video(victory.replay, file, speed=victory.seconds / SECONDS)
    if (size := file.stat().st_size) > MAX_BYTES:
        raise SystemExit(f"{file} has {size:,} bytes; shorten it")
    print(f"{file}: {size:,} bytes")
