"""An OpenEnv environment for RL on language models. It needs `pip install openenv-core`.

    python examples/openenv_server.py --map duel --port 8000

Each observation is a whole request, with no history. An episode's rewards sum to its war score.
"""

import argparse
from functools import partial
from typing import Any

import uvicorn
from fastapi import FastAPI
from openenv.core.env_server import Action, Environment, Observation, State, create_fastapi_app

from nations_royale_env.bench.protocol import text_env


class Reply(Action):
    text: str


class Request(Observation):
    system: str
    prompt: str
    info: dict[str, Any]


class NationsRoyale(Environment[Reply, Request, State]):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, map: str = "duel", tier: str = "easy") -> None:
        super().__init__()
        self._env = text_env(map=map, tier=tier)
        self._episode_id: str | None = None

    def reset(self, seed: int | None = None, episode_id: str | None = None, **_: Any) -> Request:
        self._episode_id = episode_id
        prompt, info = self._env.reset(seed=seed)
        return Request(system=self._env.system_prompt, prompt=prompt, info=info)

    def step(self, action: Reply, timeout_s: float | None = None, **_: Any) -> Request:
        prompt, reward, done, _truncated, info = self._env.step(action.text)
        system = self._env.system_prompt
        return Request(system=system, prompt=prompt, info=info, reward=reward, done=done)

    @property
    def state(self) -> State:
        return State(episode_id=self._episode_id, step_count=self._env.counts.requests)


def make_app(map: str = "duel", tier: str = "easy", sessions: int = 64) -> FastAPI:
    NationsRoyale(map, tier)  # so that a wrong map or tier fails now, and not in a client
    make = partial(NationsRoyale, map, tier)
    return create_fastapi_app(make, Reply, Request, max_concurrent_envs=sessions)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Serve Nations Royale to OpenEnv clients.")
    parser.add_argument("--map", default="duel", help="duel, small, random or world")
    parser.add_argument("--tier", default="easy")
    parser.add_argument("--port", type=int, default=8000)
    given = parser.parse_args()
    uvicorn.run(make_app(given.map, given.tier), host="127.0.0.1", port=given.port)
