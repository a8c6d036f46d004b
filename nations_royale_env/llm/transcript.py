"""A game's requests and answers on disk, so that no answered request is paid for again.

To resume a game, play it again from its start: the transcript gives the stored answers in order,
and asks a model only when they run out.
"""

import hashlib
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, ValidationError

from nations_royale_env.errors import InputError, explain
from nations_royale_env.files import PathLike
from nations_royale_env.llm.answers import Answer
from nations_royale_env.llm.model import Model
from nations_royale_env.runs import Journal


class Exchange(BaseModel):
    """A line of a transcript. The system prompt is the same each time, so its digest will do."""

    system_digest: str
    prompt: str
    answer: Answer


def read_exchanges(path: PathLike) -> Iterator[Exchange]:
    """Yield what a transcript holds, nothing if it is missing. Its game's notes are passed over."""
    for entry in Journal(path):
        if "answer" in entry:
            try:
                yield Exchange.model_validate(entry)
            except ValidationError as error:
                raise InputError(f"{path} is damaged: {explain(error)}") from None


class Transcript:
    """The requests of one game, to any of its models, one after another."""

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        self.journal = Journal(path, durable=True)  # a game may append notes with no "answer" key
        self._stored = deque(
            (old.system_digest, _digest(old.prompt), old.answer) for old in read_exchanges(path)
        )

    @property
    def replaying(self) -> bool:
        """Whether the next answer will come from the disk."""
        return bool(self._stored)

    def ask(self, model: Model, system: str, prompt: str) -> Answer:
        """Like `model.ask`, but the answer is on disk before it is returned."""
        if self._stored:
            system_digest, prompt_digest, answer = self._stored.popleft()
            asked = (model.name, _digest(system), _digest(prompt))
            if asked != (answer.model, system_digest, prompt_digest):
                raise InputError(
                    f"{self.path} holds answers to other prompts than this release writes; "
                    "use another folder"
                )
            return answer
        answer = model.ask(system, prompt)
        exchange = Exchange(system_digest=_digest(system), prompt=prompt, answer=answer)
        self.journal.append(exchange.model_dump(mode="json", exclude_defaults=True))
        return answer


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
