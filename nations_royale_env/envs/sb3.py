"""The native batch as a Stable-Baselines3 `VecEnv`."""

from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium.vector import AutoresetMode

from nations_royale_env.engine.codes import OUTCOMES
from nations_royale_env.envs.interpreter import info_of
from nations_royale_env.envs.vector import NationsRoyaleVectorEnv, VectorSettings
from nations_royale_env.errors import InputError, require
from nations_royale_env.records import Array

if TYPE_CHECKING:
    from stable_baselines3.common.vec_env import VecEnv
else:
    VecEnv = require("stable_baselines3.common.vec_env", "train").VecEnv

_INFO_KEYS = ("score", "share", "orders", "refused")  # as `info_of` takes them, after the outcome
_BATCHED = {"action_masks": "action_masks", "sample_action": "sample_actions", "digest": "digests"}


class SB3VecEnv(VecEnv):
    """Takes the vector env's keywords. MaskablePPO finds its masks with no wrapper."""

    def __init__(self, num_envs: int = 1, **keywords: Any) -> None:
        fixed = {"num_envs": num_envs, "autoreset_mode": AutoresetMode.SAME_STEP, "copies": True}
        for name in keywords.keys() & {"rivals", "copy", *fixed}:
            raise InputError(f"SB3VecEnv does not take {name}; SB3's own make_vec_env takes rivals")
        settings = VectorSettings.of(**fixed, **keywords)
        if settings.uses_text:
            raise InputError("Stable-Baselines3 cannot train on text")
        self.env = env = NationsRoyaleVectorEnv(settings)
        super().__init__(settings.num_envs, env.single_observation_space, env.single_action_space)

    def reset(self) -> Any:
        wars = [options.get("war") for options in self._options]
        options = {"war": wars} if any(war is not None for war in wars) else None
        observation, info = self.env.reset(seed=self._seeds, options=options)
        self.reset_infos = _by_env(info)
        self._reset_seeds()
        self._reset_options()
        return observation

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Any, Array, Array, list[dict[str, Any]]]:
        observation, rewards, ended, _, info = self.env.step(self._actions)
        infos = _by_env(info)
        finals = _by_env(info["final_info"]) if ended.any() else []
        for index in np.flatnonzero(ended):
            self.reset_infos[index] = infos[index]
            infos[index] = finals[index] | {
                "terminal_observation": info["final_obs"][index],
                "TimeLimit.truncated": False,
                "is_success": finals[index]["outcome"] == "won",  # SB3 logs it as success_rate
            }
        return observation, rewards.astype(np.float32), ended, infos

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> Any:
        if method_name not in _BATCHED:
            raise AttributeError(f"the batch has {', '.join(_BATCHED)}, but no {method_name}")
        results = getattr(self.env, _BATCHED[method_name])(*args, **kwargs)
        return [results[index] for index in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        own = attr_name in ("observation_space", "action_space")
        value = getattr(self if own else self.env, attr_name)
        return [value for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        raise AttributeError("the envs of a native batch have no attributes of their own to set")

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def get_images(self) -> Any:
        return self.env.render()

    def close(self) -> None:
        self.env.close()


def _by_env(info: dict[str, Array]) -> list[dict[str, Any]]:
    outcomes = [OUTCOMES[code] for code in info["outcome"].tolist()]
    return list(map(info_of, outcomes, *(info[key].tolist() for key in _INFO_KEYS)))
