import gymnasium as gym
import numpy as np
import pytest

import nations_royale_env as nr
from nations_royale_env.envs.frozen import FrozenPolicy

SMALL = {"map": "small", "pool_size": 2}


def last_legal_move(observation, mask):
    return np.flatnonzero(mask)[-1 - int(observation["game"][0] * 180) % mask.sum()]


def play_out(env, choose):
    while not env.step(choose())[2]:
        pass


def test_a_frozen_policy_fights_the_war_that_it_would_in_its_env():
    keywords = {"action_mode": "moves", "max_orders": 1, **SMALL}
    env = gym.make("NationsRoyale-v1", **keywords).unwrapped
    (observation, _), ended = env.reset(seed=7), False
    while not ended:
        observation, _, ended, _, _ = env.step(last_legal_move(observation, env.action_masks()))
    result = nr.play(FrozenPolicy(last_legal_move, masked=True, **keywords), seed=7, **SMALL)
    assert (result.digest, result.refused) == (env.digest(), 0)
    assert result.orders > 0


def test_a_frozen_policy_is_shown_its_envs_kind_of_observation():
    env, seen = gym.make("NationsRoyale-v1", observation_mode="flat", **SMALL), []
    policy = FrozenPolicy(lambda shown: seen.append(shown) or [], observation_mode="flat", **SMALL)
    observation, _ = env.reset(seed=0)
    assert policy(env.unwrapped.view()) == []
    np.testing.assert_array_equal(seen[0], observation)


def test_a_frozen_policy_may_reply_in_text():
    policy = FrozenPolicy(
        lambda text: "<orders>BUILD fort IN Paris</orders>", observation_mode="text"
    )
    env = gym.make("NationsRoyale-v1").unwrapped
    env.reset(seed=0)
    assert policy(env.view()) == [nr.Build(env.view().map.province("Paris"), "fort")]


def test_a_frozen_policy_refuses_a_map_that_its_spaces_do_not_fit():
    with pytest.raises(nr.InputError, match="does not fit"):
        nr.play(FrozenPolicy(lambda _: [], **SMALL))


def test_rivals_see_only_their_own_seats_and_their_wars_replay():
    nations = []
    env = gym.make(
        "NationsRoyale-v1", rivals=["expert", lambda view: nations.append(view.nation)], **SMALL
    ).unwrapped
    env.reset(seed=1)
    play_out(env, env.sample_action)
    _, expert, watcher = env.war.setup.players
    assert set(nations) == {watcher}
    assert expert in {nation for _, nation, _ in env.replay().orders}
    assert env.replay().run().digest == env.digest()


def test_a_rival_seat_plays_as_an_agent_of_the_multi_agent_env_would():
    env = gym.make("NationsRoyale-v1", rivals=["expert"], nation="France").unwrapped
    seats = nr.parallel_env(2, nation="France")
    env.reset(seed=3), seats.reset(seed=3)
    for _ in range(20):
        env.step(env.scripted_action("expert"))
        seats.step(seats.scripted_actions("expert"))
    assert env.digest() == seats.digest()


def test_a_state_rewinds_the_rivals_too():
    env = gym.make("NationsRoyale-v1", rivals=["median", "random"], **SMALL).unwrapped
    env.reset(seed=0)
    env.step([])
    state, digests = env.get_state(), []
    for _ in range(2):
        env.set_state(state)
        play_out(env, lambda: env.scripted_action("expert"))
        digests.append(env.digest())
    assert digests[0] == digests[1]
