"""Store a shipped player's wars for offline learning: python examples/minari_dataset.py [WARS]

Needs the train extra. Minari writes under MINARI_DATASETS_PATH, or else ~/.minari.
"""

import sys
import warnings

import gymnasium as gym
import minari
from minari.data_collector import EpisodeBuffer

import nations_royale_env  # noqa: F401 (it registers the env)

WARS = int(sys.argv[1]) if len(sys.argv) > 1 else 20
PLAYER = "expert"

env = gym.make("NationsRoyale-v1", map="small", tier="hard", observation_mode="flat")


def fight(seed):
    observations, actions, rewards, ends = [env.reset(seed=seed)[0]], [], [], [False]
    while not ends[-1]:
        actions.append(env.unwrapped.scripted_action(PLAYER))
        observation, reward, ended, *_ = env.step(actions[-1])
        observations.append(observation), rewards.append(reward), ends.append(ended)
    return EpisodeBuffer(
        seed=seed,
        observations=observations,
        actions=actions,
        rewards=rewards,
        terminations=ends[1:],
        truncations=[False] * len(actions),
    )


stem = f"nations-royale/small-{PLAYER}-v"
version = sum(name.startswith(stem) for name in minari.list_local_datasets())  # keep earlier ones
with warnings.catch_warnings(action="ignore", category=UserWarning):  # no author or link is named
    minari.create_dataset_from_buffers(
        f"{stem}{version}",
        [fight(seed) for seed in range(WARS)],
        env=env,
        algorithm_name=PLAYER,
        description=f"Wars of the scripted player {PLAYER} on small maps, on Hard",
    )

dataset = minari.load_dataset(f"{stem}{version}")
score = sum(episode.rewards.sum() for episode in dataset) / len(dataset)
print(f"{dataset.id}: {len(dataset)} wars, {dataset.total_steps} steps, mean score {score:.2f}")
