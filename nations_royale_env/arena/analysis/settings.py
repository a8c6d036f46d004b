"""The analysis's settings. A folder keeps them, so that every later command works alike."""

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from nations_royale_env.arena.ratings import DEFAULT_K, MAX_K
from nations_royale_env.errors import InputError, explain
from nations_royale_env.runs import Manifest

DEFAULT_META_EVERY = 20
DEFAULT_JUDGE_CHARACTERS = 200_000
SECTION = "analysis"


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    k: float = Field(DEFAULT_K, gt=0, le=MAX_K)
    meta_every: int = Field(DEFAULT_META_EVERY, ge=1)
    judge_characters: int = Field(DEFAULT_JUDGE_CHARACTERS, ge=4000)


def settings_of(manifest: Manifest | None, **changes: float | None) -> Settings:
    """The folder's settings, with those of the changes that are not None."""
    stored = manifest.settings.get(SECTION, {}) if manifest else {}
    given = {key: value for key, value in changes.items() if value is not None}
    try:
        return Settings.model_validate(stored | given)
    except ValidationError as error:
        raise InputError(explain(error)) from None
