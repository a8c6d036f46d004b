"""The keywords that every env takes."""

from typing import Annotated, Any, Literal

from pydantic import Field, ValidationInfo, field_validator

from nations_royale_env.encoding.codec import Codec
from nations_royale_env.encoding.layout import Layout
from nations_royale_env.errors import unknown
from nations_royale_env.game.campaign import Campaign
from nations_royale_env.limits import MAX_ORDERS

RENDER_MODES = ("rgb_array", "ansi", "human")
METADATA = {"render_modes": list(RENDER_MODES), "render_fps": 10}
_CHOICES = {
    "observation_mode": ("tensor", "flat", "text", "both"),
    "action_mode": ("orders", "moves", "text"),
    "reward_mode": ("dense", "sparse"),
    "render_mode": RENDER_MODES,
}


class Settings(Campaign):
    observation_mode: Literal["tensor", "flat", "text", "both"] = "tensor"
    action_mode: Literal["orders", "moves", "text"] = "orders"
    max_orders: Annotated[int, Field(ge=1, le=MAX_ORDERS)] = MAX_ORDERS
    reward_mode: Literal["dense", "sparse"] = "dense"
    render_mode: str | None = None

    @field_validator(*_CHOICES, mode="before")
    @classmethod
    def _check_choice(cls, value: Any, field: ValidationInfo) -> Any:
        name = str(field.field_name)
        if value not in _CHOICES[name] and (name, value) != ("render_mode", None):
            raise unknown(name, value, _CHOICES[name])
        return value

    def codec(self, batch: int | None = None) -> Codec:
        flat = self.observation_mode == "flat"
        layout = Layout(self.first_map, self.is_generated, flat, batch)
        return Codec(layout, self.action_mode == "moves", self.max_orders)

    @property
    def uses_text(self) -> bool:
        return self.observation_mode in ("text", "both") or self.action_mode == "text"
