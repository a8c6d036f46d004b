"""The observation and action spaces."""

import copy
from typing import Any

import numpy as np
from gymnasium import spaces

from nations_royale_env.encoding.features import ceilings
from nations_royale_env.envs.settings import Settings
from nations_royale_env.envs.text_space import board_space, reply_space
from nations_royale_env.records import Array


class Orders(spaces.MultiDiscrete):
    """Samples under the flat mask that trainers use, as well as under Gymnasium's tuple."""

    def sample(self, mask: Any = None, probability: Any = None) -> Array:
        if isinstance(mask, np.ndarray):
            mask = tuple(np.split(mask.astype(np.int8), np.cumsum(self.nvec)[:-1]))
        return super().sample(mask=mask, probability=probability)


class Move(spaces.Discrete):
    """Samples under a boolean mask, as well as under Gymnasium's int8."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        return super().sample(None if mask is None else mask.astype(np.int8), probability)


def observation_space_of(settings: Settings) -> spaces.Space[Any]:
    if settings.observation_mode == "text":
        return board_space()
    parts: dict[str, spaces.Space[Any]] = {}
    for key, shape in settings.codec().layout.shapes.items():
        low, high = (-1, np.ones(1, np.float32)) if key == "neighbours" else (0, ceilings(key))
        parts[key] = spaces.Box(low, np.broadcast_to(high, shape).copy(), dtype=np.float32)
    if settings.observation_mode == "both":
        parts["text"] = board_space()
    tensor = spaces.Dict(parts)
    return spaces.flatten_space(tensor) if settings.observation_mode == "flat" else tensor


def batched_observations(space: Any, count: int) -> spaces.Space[Any]:
    """Equal to Gymnasium's `batch_space`, whose copies of the bounds would outweigh the wars."""
    if isinstance(space, spaces.Dict):
        return spaces.Dict({key: batched_observations(box, count) for key, box in space.items()})
    batch = copy.deepcopy(space)
    batch._shape = (count, *space.shape)
    for name in ("low", "high", "bounded_below", "bounded_above"):
        setattr(batch, name, np.broadcast_to(getattr(space, name), batch.shape))
    return batch


def action_space_of(settings: Settings) -> spaces.Space[Any]:
    if settings.action_mode == "text":
        return reply_space()
    limits = settings.codec().limits
    return Move(limits[0]) if len(limits) == 1 else Orders(limits)
