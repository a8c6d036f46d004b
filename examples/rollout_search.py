"""Improve on a script by search, with no peeking: python examples/rollout_search.py [WARS]

At each decision it tries a few plans in wars imagined from its own view, lets the script play
each of them out, and takes the plan that scored best.
"""

import sys
from statistics import mean

import gymnasium as gym

import nations_royale_env as nr

WARS = int(sys.argv[1]) if len(sys.argv) > 1 else 20
GAME = {"map": "duel", "tier": "brutal"}
SCRIPT, WORLDS = "reference_clocked", 3

scratch = gym.make("NationsRoyale-v1", **GAME).unwrapped
advisers = [nr.make_policy(name) for name in (SCRIPT, "idle", "random", "random")]


def rollout(state, plan):
    scratch.set_state(state)
    *_, ended, _, info = scratch.step(plan)
    while not ended:
        *_, ended, _, info = scratch.step(scratch.scripted_action(SCRIPT))
    return info["score"], scratch.view().seconds * (-1 if info["score"] else 1)


def search(view):
    worlds = [nr.imagine(view, seed=view.tick + world).snapshot() for world in range(WORLDS)]

    def promise(plan):
        """By score; then by winning sooner, or by lasting longer."""
        return [mean(part) for part in zip(*(rollout(w, plan) for w in worlds), strict=True)]

    return max((adviser(view) for adviser in advisers), key=promise)


for name, player in {SCRIPT: SCRIPT, "with search": search}.items():
    score = mean(nr.play(player, seed=seed, **GAME).score for seed in range(WARS))
    print(f"{name}: a mean score of {score:.2f} in {WARS} wars")
