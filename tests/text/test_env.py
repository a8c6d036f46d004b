import functools
import warnings

import gymnasium as gym
import pytest
from gymnasium.spaces import flatten, unflatten
from gymnasium.utils.env_checker import check_env

from nations_royale_env import Rally
from nations_royale_env.envs.text_space import board_space, reply_space
from nations_royale_env.text.board import board_text

make = functools.partial(gym.make, "nations_royale_env:NationsRoyale-v1", nation="France")
AIM = "<orders>RALLY Paris TO Berlin</orders>"


def test_the_board_space_holds_printable_ascii_only():
    space = board_space()
    assert "Paris 40/70\n" in space and space.sample() in space
    assert "Bogot\u00e1" not in space and "a" * (space.max_length + 1) not in space


def test_the_reply_space_holds_whatever_a_model_types():
    space = reply_space()
    assert "" in space and "Bogot\u00e1\r\n" in space and None not in space
    assert unflatten(space, flatten(space, "Bogot\u00e1")) == "Bogot?"


@pytest.mark.parametrize("mode", ["text", "both"])
def test_the_text_modes_pass_gymnasiums_checker(mode):
    env = make(observation_mode=mode, action_mode="text", render_mode="ansi")
    check_env(env.unwrapped, skip_render_check=True)


def test_observation_and_ansi_rendering_are_the_board():
    text, both = make(observation_mode="text", render_mode="ansi"), make(observation_mode="both")
    text.reset(seed=0), both.reset(seed=0)
    board = text.step(AIM)[0]
    assert "aimed at Berlin" in board
    assert board == both.step(AIM)[0]["text"] == text.render() == board_text(text.unwrapped.view())


def test_a_reply_and_its_orders_fight_the_same_war():
    by_text, by_orders = make(action_mode="text"), make()
    by_text.reset(seed=0), by_orders.reset(seed=0)
    by_text.step(AIM), by_orders.step([Rally("Paris", "Berlin")])
    assert by_text.unwrapped.digest() == by_orders.unwrapped.digest()


def test_bad_and_surplus_lines_are_counted_and_reported():
    env = make(observation_mode="text", action_mode="text", max_orders=1)
    env.reset(seed=0)
    board, *_, info = env.step("<orders>charge!\nRALLY Paris OFF\nRALLY Paris TO Rome</orders>")
    assert (info["orders"], info["refused"]) == (3, 2)
    assert "charge!" in board and "too many orders" in board


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mode", "context"), [("text", "fork"), ("both", "fork"), ("both", "spawn")]
)
def test_text_survives_shared_memory(mode, context):
    makers = [functools.partial(make, observation_mode=mode, action_mode="text")] * 2
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "This process .* is multi-threaded")
        apart = gym.vector.AsyncVectorEnv(makers, context=context, shared_memory=True)
    histories = []
    for envs in (apart, gym.vector.SyncVectorEnv(makers)):
        seen = [envs.reset(seed=0)[0], envs.step((AIM, "\u00e9"))[0], envs.reset(seed=0)[0]]
        assert all(observation in envs.observation_space for observation in seen)
        histories.append([boards["text"] if mode == "both" else boards for boards in seen])
        envs.close()
    assert histories[0] == histories[1]
    assert "aimed at Berlin" in histories[0][1][0]
