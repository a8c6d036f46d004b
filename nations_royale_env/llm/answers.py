"""What comes back from a model, the same on every route."""

from typing import Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, NonNegativeFloat, NonNegativeInt

Ending = Literal["complete", "truncated", "empty", "declined"]


class Usage(BaseModel):
    """Tokens of one request. Cached tokens are part of `input`, and reasoning part of `output`."""

    model_config = ConfigDict(frozen=True)

    input: NonNegativeInt = 0
    output: NonNegativeInt = 0
    cache_read: NonNegativeInt = 0
    cache_write: NonNegativeInt = 0
    cache_write_1h: NonNegativeInt = 0  # part of cache_write
    reasoning: NonNegativeInt = 0


class Answer(BaseModel):
    """One answered request.

    `text` is as the model wrote it, so it may hold reasoning: see `without_reasoning`.
    `usage` is None where the route reported none, and `cost_usd` where there is no list price.
    """

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    model: str  # as the user typed it
    text: str
    reasoning: str = ""  # what the route gave apart from the text
    ending: Ending = "complete"
    usage: Usage | None = None
    cost_usd: NonNegativeFloat | None = None
    seconds: NonNegativeFloat = 0  # of the try that was answered
    served_by: str | None = None  # the route's own name for the model that answered
    at: AwareDatetime
    faults: tuple[str, ...] = ()  # of the tries before it
