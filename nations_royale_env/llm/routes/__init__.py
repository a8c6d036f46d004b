"""The ways to reach a model. A route makes one try, and raises one of `llm.failures`."""

from typing import NamedTuple, Protocol

from nations_royale_env.llm.answers import Ending, Usage


class Completion(NamedTuple):
    text: str
    reasoning: str = ""
    ending: Ending = "complete"
    usage: Usage | None = None
    served_by: str | None = None


class Route(Protocol):
    def send(self, system: str, prompt: str) -> Completion:
        """Make one try. Any number of threads may call this at once."""

    def close(self) -> None:
        """Give up what is under way, and free connections and processes."""
