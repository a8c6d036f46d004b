"""RLlib's PPO with remote env runners on a local Ray: python examples/rllib_ppo.py [ITERATIONS]

RLlib pins gymnasium, so give it a virtual environment of its own:
pip install . "ray[rllib]" torch
"""

import os
import sys
import tempfile
from pathlib import Path

os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # on Linux too, this keeps Ray on loopback

import ray
from ray.rllib.algorithms.ppo import PPOConfig

ITERATIONS = int(sys.argv[1]) if len(sys.argv) > 1 else 10
GAME = {"map": "duel", "pool_size": 1, "observation_mode": "flat", "max_orders": 2}

# Even with usage stats off, Ray asks the clouds' metadata addresses where it is running, unless
# its home folder has a cluster file. So its processes get a home with an empty one.
home = tempfile.TemporaryDirectory()
Path(home.name, "ray_bootstrap_config.yaml").write_text("{}")
os.environ["HOME"] = os.environ["USERPROFILE"] = home.name

ray.init(address="local", num_cpus=3, include_dashboard=False, object_store_memory=200 * 2**20)
algorithm = (
    PPOConfig()
    .environment("nations_royale_env:NationsRoyale-v1", env_config=GAME)
    .env_runners(num_env_runners=2, num_envs_per_env_runner=4, sample_timeout_s=600)
    .training(train_batch_size_per_learner=2048, minibatch_size=256, num_epochs=4, lr=1e-3)
    .debugging(seed=0)
    .build_algo()
)
for _ in range(ITERATIONS):
    runners = algorithm.train()["env_runners"]
    steps, score = runners["num_env_steps_sampled_lifetime"], runners["episode_return_mean"]
    print(f"{steps:.0f} steps: a mean score of {score:.2f}")
algorithm.stop()
ray.shutdown()
