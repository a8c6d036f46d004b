"""Reading users' JSON files within a size limit, and writing files whole or not at all."""

import os
import secrets
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from nations_royale_env.errors import InputError, explain

Model = TypeVar("Model", bound=BaseModel)
PathLike = str | os.PathLike[str]


def read_model(path: PathLike, model: type[Model], kind: str, max_bytes: int) -> Model:
    """Read a UTF-8 JSON file into `model`. Any fault becomes one line that names the file."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(max_bytes + 1)
        if len(content) > max_bytes:
            raise InputError(f"{kind} {path} is over the limit of {max_bytes:,} bytes")
        return model.model_validate_json(content.decode("utf-8-sig"))
    except OSError as error:
        raise InputError(f"cannot read {kind} {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{kind} {path} is not UTF-8 text") from None
    except ValidationError as error:
        raise InputError(f"cannot use {kind} {path}: {explain(error)}") from None


def write_whole(path: PathLike, content: str | bytes) -> None:
    """Replace `path` in one move, so that a kill leaves the old file or the new, never half."""
    target = Path(path)
    draft = target.parent / f".{secrets.token_hex(8)}.tmp"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
