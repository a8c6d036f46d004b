"""A replay as a GIF or an MP4."""

import io
import tempfile
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from PIL import Image

from nations_royale_env.engine.rules import SECOND
from nations_royale_env.errors import InputError, quoted, require
from nations_royale_env.files import PathLike, write_whole
from nations_royale_env.game.replay import Replay
from nations_royale_env.render.picture import HEIGHT, WIDTH, draw

_FRAMES_PER_SECOND = {".gif": 10, ".mp4": 30}
_SPEEDS = {".gif": 50, ".mp4": 15}
_LAST_FRAME_SECONDS = 2


def check_video_path(path: PathLike) -> str:
    """Return the file's suffix, or raise `InputError` if such a video cannot be written."""
    suffix = Path(path).suffix.lower()
    if suffix not in _SPEEDS:
        raise InputError(f"a video's name ends in .gif or .mp4, unlike {quoted(str(path))}")
    if suffix == ".mp4":
        require("imageio_ffmpeg", "video")
    return suffix


def write_video(replay: Replay, path: PathLike, speed: float | None = None) -> None:
    """`speed` is the war's seconds to one of the video: by default 50 in a GIF and 15 in an MP4."""
    suffix = check_video_path(path)
    rate = _FRAMES_PER_SECOND[suffix]
    speed = _SPEEDS[suffix] if speed is None else speed
    if not rate / SECOND <= speed <= 10_000:
        raise InputError(f"a {suffix} video's speed is from {rate / SECOND:g} to 10,000")
    frames = (draw(war.view()) for war in replay.walk(round(speed * SECOND / rate)))
    write_whole(path, _gif(frames, rate) if suffix == ".gif" else _mp4(frames, rate))


def _gif(frames: Iterator[Image.Image], rate: int) -> bytes:
    # With one palette, a pixel that has not changed costs nothing.
    early = list(islice(frames, 40))
    sample = Image.new("RGB", (WIDTH, 2 * HEIGHT))
    sample.paste(early[0])
    sample.paste(early[-1], (0, HEIGHT))
    palette = sample.quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (
        frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in chain(early, frames)
    )
    durations = [1000 // rate] * len(rest) + [1000 * _LAST_FRAME_SECONDS]
    file = io.BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return file.getvalue()


def _mp4(frames: Iterator[Image.Image], rate: int) -> bytes:
    pixels = next(frames).tobytes()  # a damaged replay raises here, before the encoder starts
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "war.mp4"
        options = ["-preset", "veryfast", "-crf", "22", "-movflags", "+faststart"]
        encoder = require("imageio_ffmpeg", "video").write_frames(
            str(file), (WIDTH, HEIGHT), fps=rate, quality=None, output_params=options
        )
        encoder.send(None)
        try:
            for frame in frames:
                encoder.send(pixels)
                pixels = frame.tobytes()
            for _ in range(rate * _LAST_FRAME_SECONDS):
                encoder.send(pixels)
        finally:
            encoder.close()
        return file.read_bytes()
