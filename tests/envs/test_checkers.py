"""Gymnasium's own checker and vector envs accept the env."""

import sys
from itertools import product

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import nations_royale_env as nr
from nations_royale_env.maps import GENERATED, sketch_map
from nations_royale_env.versions import ENV_ID
from tests.envs.making import make, make_vec, same

MODES = list(product(["tensor", "flat", "text", "both"], ["orders", "moves", "text"]))


@pytest.mark.parametrize("world", ["world", *GENERATED])
@pytest.mark.parametrize(("observation_mode", "action_mode"), MODES)
def test_the_checker_passes_in_every_mode_and_map(observation_mode, action_mode, world):
    env = make(map=world, observation_mode=observation_mode, action_mode=action_mode)
    check_env(env, skip_render_check=True)


@pytest.mark.parametrize(
    "keywords",
    [
        {"max_orders": 1},
        {"max_orders": 1, "action_mode": "moves"},
        {"reward_mode": "sparse", "tier": "brutal", "nation": "Peru"},
        {"map": "small", "rivals": ["median"]},
        {"map": "duel", "render_mode": "ansi"},
        {"map": "duel", "render_mode": "rgb_array"},
    ],
    ids=str,
)
def test_the_checker_passes_with_other_keywords(keywords):
    env = make(**keywords)
    check_env(env, skip_render_check=True)


def test_the_checker_passes_with_its_defaults_which_try_every_render_mode(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    check_env(gym.make("NationsRoyale-v1").unwrapped)


def test_the_checker_passes_on_a_map_file(tmp_path):
    sketch_map("Home-Field~Ford-Keep", {"Red": "Home", "Blue": "Keep"}).save(tmp_path / "m.json")
    check_env(make(map=str(tmp_path / "m.json")), skip_render_check=True)


def test_the_id_with_its_module_makes_the_same_env_and_its_spec_is_plain_json():
    env = gym.make(f"nations_royale_env:{ENV_ID}", tier="hard", max_orders=3)
    again = gym.make(gym.envs.registration.EnvSpec.from_json(env.spec.to_json()))
    assert same(env.reset(seed=1), again.reset(seed=1))
    assert again.action_space.shape == (12,)


def fights_as_the_native_env(envs):
    native = make_vec(envs.num_envs, map="duel", tier="brutal")
    assert same(envs.reset(seed=3)[0], native.reset(seed=3)[0])
    ends = 0
    for _ in range(60):
        actions = native.sample_actions()
        step = envs.step(actions)
        assert same(step[:4], native.step(actions)[:4])
        ends += step[2].sum()
    assert ends and set(step[4]["outcome"]) <= set(nr.OUTCOMES)
    assert list(envs.call("digest")) == native.digests()
    envs.close()


def test_the_env_works_in_the_sync_vector_env():
    fights_as_the_native_env(make_vec(2, "sync", map="duel", tier="brutal"))


# Python warns of any fork beside threads. Whether ours survive it is what is tested.
@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded:DeprecationWarning")
@pytest.mark.parametrize("context", ["fork", pytest.param("spawn", marks=pytest.mark.slow)])
def test_the_env_works_in_the_async_vector_env_after_the_parent_has_used_threads(context):
    if context == "fork" and sys.platform == "win32":
        pytest.skip("Windows cannot fork")
    threaded = make_vec(32, map="duel", num_threads=2)
    threaded.reset(seed=0)
    threaded.step(threaded.sample_actions())
    options = {"map": "duel", "tier": "brutal", "vector_kwargs": {"context": context}}
    fights_as_the_native_env(make_vec(2, "async", **options))
    assert np.isfinite(threaded.step(threaded.sample_actions())[1]).all()
    threaded.close()
