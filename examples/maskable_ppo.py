"""Train Stable-Baselines3's MaskablePPO on duels: python examples/maskable_ppo.py [STEPS]

Needs the train extra.
"""

import sys

from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecMonitor

import nations_royale_env as nr

STEPS = int(sys.argv[1]) if len(sys.argv) > 1 else 50_000
GAME = {"map": "duel", "pool_size": 1, "tier": "extreme"}
SPACES = {"observation_mode": "flat", "action_mode": "moves", "max_orders": 1}

model = MaskablePPO(
    "MlpPolicy",
    VecMonitor(nr.SB3VecEnv(32, **GAME, **SPACES)),
    n_steps=32,
    batch_size=256,
    n_epochs=4,
    learning_rate=1e-3,
    seed=0,
    device="cpu",
)
policy = nr.FrozenPolicy(
    lambda observation, mask: model.predict(observation, action_masks=mask)[0],
    masked=True,
    **GAME,
    **SPACES,
)


def wins(seeds=range(1000, 1050)):
    return f"{sum(nr.play(policy, seed=s, **GAME).outcome == 'won' for s in seeds)} of {len(seeds)}"


print("before training it wins", wins())
model.learn(STEPS)
print("after training it wins", wins())
