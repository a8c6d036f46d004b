"""Envs that are quick to make, and ways to drive and compare them."""

import gymnasium as gym
import numpy as np

from nations_royale_env.versions import ENV_ID

POOL = {"pool_size": 3}  # each generated map takes time to make
AUTORESET_MODES = list(gym.vector.AutoresetMode)


def make(**keywords):
    return gym.make(ENV_ID, **POOL | keywords).unwrapped


def started(seed=0, **keywords):
    env = make(**keywords)
    env.reset(seed=seed)
    return env


def make_vec(num_envs, mode=None, **keywords):
    return gym.make_vec(ENV_ID, num_envs, mode, **POOL | keywords)


def steps_of(env, player="reference_clocked", count=180):
    """Let a scripted player fight on, to the end or for so many steps, and yield each step."""
    for _ in range(count):
        yield (step := env.step(env.scripted_action(player)))
        if step[2]:
            return


def fight(env, player="reference_clocked", count=180):
    return list(steps_of(env, player, count))


def arbitrary_actions(env, generator):
    """A script's orders, which keep a war going, with any numbers of the space among them."""
    vector = isinstance(env, gym.vector.VectorEnv)
    player = "reference_clocked" if env.settings.action_mode == "moves" else "expert"
    sound = env.scripted_actions(player) if vector else env.scripted_action(player)
    space = env.single_action_space if vector else env.action_space
    noise = generator.integers(space.nvec, size=sound.shape)
    return np.where(generator.random(sound.shape) < 0.15, noise, sound)


def same(first, second):
    """Are two observations, infos or steps equal in every number, shape and dtype?"""
    if isinstance(first, dict):
        return first.keys() == second.keys() and all(same(first[k], second[k]) for k in first)
    if isinstance(first, tuple) or (isinstance(first, np.ndarray) and first.dtype.kind == "O"):
        return all(same(a, b) for a, b in zip(first, second, strict=True))
    return np.asarray(first).dtype == np.asarray(second).dtype and np.array_equal(first, second)


def part_of(batch, index):
    if isinstance(batch, dict):
        return {key: values[index] for key, values in batch.items()}
    return batch[index]
