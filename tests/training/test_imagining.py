import gymnasium as gym
import numpy as np
import pytest

import nations_royale_env as nr
from nations_royale_env.game.imagining import imagine


@pytest.fixture
def env():
    env = gym.make("NationsRoyale-v1", tier="hard", observation_mode="both").unwrapped
    env.reset(seed=0)
    for _ in range(20):
        env.step(env.scripted_action("expert"))
    return env


def test_an_imagined_war_looks_the_same_to_its_player(env):
    view = env.view()
    assert imagine(view, 1).view().outlook.tobytes() == view.outlook.tobytes()


def test_no_secret_of_the_real_war_reaches_an_imagined_one(env):
    before = imagine(env.view(), 1).snapshot()
    secrets, others = env.war.state[0].secrets, np.arange(49) != env.view().nation
    secrets["key"] += 1
    secrets.stream["counter"] += 1
    secrets.plans_due[:] = 0
    for field in ("gold", "aggression", "grace_tick"):
        secrets.seats[field][others] += 1
    assert imagine(env.view(), 1).snapshot() == before


def test_each_seed_draws_other_secrets_and_another_future(env):
    wars = [imagine(env.view(), seed) for seed in (1, 2)]
    first, second = (war.state[0].secrets.seats for war in wars)
    for field in ("gold", "aggression", "grace_tick"):
        assert (first[field] != second[field]).sum() > 20
    for war in wars:
        war.step({}, ticks=200)
    assert (wars[0].view().owners != wars[1].view().owners).any()


def test_an_env_plays_an_imagined_war_out_but_has_no_replay_of_it(env):
    real, digest = env.get_state(), env.digest()
    env.set_state(imagine(env.view()).snapshot())
    while not env.step(env.scripted_action("expert"))[2]:
        pass
    with pytest.raises(RuntimeError, match="no replay"):
        env.replay()
    env.set_state(real)
    assert env.replay().run().digest == digest


def test_agents_keep_their_nations_in_an_imagined_state():
    env = nr.parallel_env(4)
    env.reset(seed=0)
    env.step({})
    nations, gold = env.nations, env.view("player_2").gold
    env.set_state(env.imagined_state("player_2", seed=1))
    assert (env.nations, env.view("player_2").gold) == (nations, gold)


def test_other_players_than_the_wars_are_refused(env):
    with pytest.raises(nr.InputError, match="players of this war"):
        imagine(env.view(), players=[0, 1])
