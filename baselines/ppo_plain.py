"""PPO from nothing, in one file: python baselines/ppo_plain.py [--seed N] [--help]

It uses the env as it comes: the tensor observation, "moves" and their exact mask, and the dense
reward. Untrained, it draws evenly from the mask, as the `random` player does. Start here to write
your own; ppo.py is the stronger recipe, with logs and checkpoints.
"""

import argparse
import time

import gymnasium as gym
import numpy as np
import torch
from torch import nn
from torch.distributions import Categorical

import nations_royale_env as nr

ENVS, STEPS, EPOCHS, MINIBATCH, ORDERS = 64, 32, 2, 256, 8
LEARNING_RATE, GAMMA, GAE_LAMBDA, CLIP, ENTROPY = 3e-3, 0.97, 0.8, 0.2, 0.003
UPDATES_A_CHECK, HELD_OUT = (
    5,
    2_000_000_000,
)  # the first seed of its test wars and maps
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


class Agent(nn.Module):
    """Each province, having heard from its neighbours, scores its own moves."""

    def __init__(self, moves, width=32):
        super().__init__()
        game, province = len(nr.FEATURES["game"]), len(nr.FEATURES["provinces"])
        self.embed, self.mix = nn.Linear(province, width), nn.Linear(2 * width, width)
        self.actor = nn.Linear(width, moves)
        self.critic = nn.Sequential(nn.Linear(game + width, 64), nn.ReLU(), nn.Linear(64, 1))
        nn.init.zeros_(self.actor.weight), nn.init.zeros_(self.actor.bias)

    def forward(self, game, provinces, borders, masks):
        rows = self.embed(provinces.sqrt()).relu()  # the root spreads small troop counts out
        rows = rows + self.mix(torch.cat([rows, borders @ rows / 4], 2)).relu()
        logits = nn.functional.pad(self.actor(rows).flatten(1), (1, 0))  # move 0 waits
        moves = Categorical(logits=logits.masked_fill(~masks, -1e4), validate_args=False)
        return moves, self.critic(torch.cat([game, rows.mean(1)], 1))[:, 0]


def make_envs(options, count, **keywords):
    game = {"map": options.map, "tier": options.tier, "action_mode": "moves", **keywords}
    return gym.make_vec(
        "NationsRoyale-v1", count, num_threads=1, autoreset_mode="same_step", **game
    )


def inputs_of(envs, observation):
    neighbours, distances = nr.border_graph(observation["neighbours"])
    borders = np.zeros((*neighbours.shape[:2], neighbours.shape[1]), np.float32)
    np.put_along_axis(borders, neighbours, distances > 0, 2)
    parts = observation["game"], observation["provinces"], borders, envs.action_masks(repeat=False)
    return [torch.as_tensor(part, device=DEVICE) for part in parts]


@torch.no_grad()
def part_won(agent, envs):
    """Of each env's first war, fought to its end."""
    observation, _ = envs.reset(seed=HELD_OUT)
    won, playing = np.zeros(envs.num_envs, bool), np.ones(envs.num_envs, bool)
    while playing.any():
        actions = agent(*inputs_of(envs, observation))[0].sample([ORDERS]).T
        observation, _, ended, _, info = envs.step(actions.cpu().numpy())
        if ended.any():
            won |= playing & ended & (info["final_info"]["score"] == 1)
        playing &= ~ended
    return won.mean()


@torch.no_grad()
def collect(agent, envs, observation):
    steps, outcomes = [], []
    for _ in range(STEPS):
        inputs = inputs_of(envs, observation)
        moves, value = agent(*inputs)
        actions = moves.sample([ORDERS])
        observation, reward, ended, *_ = envs.step(actions.T.cpu().numpy())
        steps.append([*inputs, actions.T, moves.log_prob(actions).T])
        outcomes.append((value, value.new_tensor(reward), value.new_tensor(GAMMA * ~ended)))
    next_value, advantage = agent(*inputs_of(envs, observation))[1], 0
    for step, (value, reward, discount) in zip(steps[::-1], outcomes[::-1], strict=True):
        advantage = reward + discount * (next_value + GAE_LAMBDA * advantage) - value
        step += [advantage, advantage + value]
        next_value = value
    return observation, [torch.cat(parts) for parts in zip(*steps, strict=True)]


def improve(agent, optimiser, batch):
    for _ in range(EPOCHS):
        for picked in torch.randperm(ENVS * STEPS).split(MINIBATCH):
            *inputs, actions, old, advantage, target = (part[picked] for part in batch)
            moves, value = agent(*inputs)
            ratio = (moves.logits.gather(1, actions) - old).exp()  # one for each order
            advantage = ((advantage - advantage.mean()) / (advantage.std() + 1e-8))[:, None]
            gain = torch.min(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage)
            loss = (value - target).square().mean() - gain.mean() - ENTROPY * moves.entropy().mean()
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(agent.parameters(), 0.5)
            optimiser.step()


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--map", choices=["duel", "small", "random"], default="small")
    parser.add_argument("--tier", choices=nr.TIERS, default="easy")
    parser.add_argument("--until-won", type=float, default=0.8, help="of the held-out wars")
    parser.add_argument("--wars", type=int, default=500, help="held out")
    parser.add_argument("--decisions", type=float, default=2e6, help="at most")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args(arguments)
    torch.set_num_threads(options.threads)
    torch.manual_seed(options.seed)

    began, decisions, history = time.time(), 0, []
    envs, held_out = make_envs(options, ENVS), make_envs(options, options.wars, pool_seed=HELD_OUT)
    observation, _ = envs.reset(seed=options.seed * ENVS)
    agent = Agent(envs.single_action_space.nvec[0] // observation["provinces"].shape[1]).to(DEVICE)
    optimiser = torch.optim.Adam(agent.parameters(), LEARNING_RATE)
    while True:
        history.append(part_won(agent, held_out))
        spent = f"{time.process_time():.0f} CPU-s, {time.time() - began:.0f} s"
        print(f"{decisions:,} decisions, {spent}: won {history[-1]:.1%}", flush=True)
        if history[-1] >= options.until_won or decisions >= options.decisions:
            return history
        for _ in range(UPDATES_A_CHECK):
            observation, batch = collect(agent, envs, observation)
            improve(agent, optimiser, batch)
            decisions += ENVS * STEPS


if __name__ == "__main__":
    main()
