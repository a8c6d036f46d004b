"""One network learns both sides of a duel through PettingZoo: python examples/self_play.py [ROUNDS]

Needs the train extra. The learner is REINFORCE: do more of what came before a gain.
"""

import sys

import numpy as np
import torch
from torch.distributions import Categorical

import nations_royale_env as nr

ROUNDS, WARS_A_ROUND = int(sys.argv[1]) if len(sys.argv) > 1 else 100, 4
DISCOUNT = 0.7
GAME = {"map": "duel", "tier": "extreme"}
SPACES = {"action_mode": "moves", "max_orders": 1}

torch.manual_seed(0)
env = nr.parallel_env(agents=2, **GAME, **SPACES)
moves_a_province = env.action_space("player_0").n // len(nr.load_map("duel").names)
network = torch.nn.Sequential(
    torch.nn.Linear(len(nr.FEATURES["provinces"]), 32),
    torch.nn.ReLU(),
    torch.nn.Linear(32, moves_a_province),
)
optimiser = torch.optim.Adam(network.parameters(), lr=0.01)


def choices(provinces, masks):
    """Each province scores its own moves. Move 0, to wait, scores 0."""
    logits = torch.nn.functional.pad(network(torch.as_tensor(provinces)).flatten(-2), (1, 0))
    return Categorical(logits=logits.masked_fill(~torch.as_tensor(masks), -1e9))


@torch.no_grad()
def act(observation, mask):
    return choices(observation["provinces"], mask).sample().item()


def fight(seed):
    """Yield what each side saw and did, and the discounted rewards that followed."""
    observations, _ = env.reset(seed=seed)
    steps, gains = [], dict.fromkeys(env.agents, 0.0)
    while env.agents:
        masks, seen = env.action_masks(), observations
        actions = {agent: act(seen[agent], masks[agent]) for agent in env.agents}
        observations, rewards, *_ = env.step(actions)
        steps += [(a, rewards[a], seen[a]["provinces"], masks[a], actions[a]) for a in actions]
    for agent, reward, *step in reversed(steps):
        gains[agent] = reward + DISCOUNT * gains[agent]
        yield *step, gains[agent]


def wins(seeds=range(10**6, 10**6 + 50)):
    policy = nr.FrozenPolicy(act, masked=True, **GAME, **SPACES)
    return f"{sum(nr.play(policy, seed=s, **GAME).outcome == 'won' for s in seeds)} of {len(seeds)}"


print("before training it beats a commander in", wins())
for first in range(0, ROUNDS * WARS_A_ROUND, WARS_A_ROUND):
    steps = [step for seed in range(first, first + WARS_A_ROUND) for step in fight(seed)]
    provinces, masks, actions, gains = (torch.tensor(np.array(x)) for x in zip(*steps, strict=True))
    optimiser.zero_grad()
    (-choices(provinces, masks).log_prob(actions) * (gains - gains.mean())).mean().backward()
    optimiser.step()
print("after training it beats a commander in", wins())
