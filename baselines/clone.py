"""Imitate a player by DAgger: python baselines/clone.py --out runs/clone [--help]

The teacher labels every board, and the network fights more and more of the wars itself. Run
again with the same --out, it resumes. Go on with ppo.py --start OUT/policy.npz.
"""

import argparse

import numpy as np
from network import Wars, tensors
from training_run import Run, add_run_options

import nations_royale_env as nr
from nations_royale_env.encoding.actions import AIM_MOVE, AMOUNTS, FIRST_BUILD_MOVE, MOVES
from nations_royale_env.engine.tactics import GROUPS, SHARES
from nations_royale_env.game.orders import BUILDINGS
from nations_royale_env.limits import MAX_ORDERS
from nations_royale_env.players.learned.moves import UNUSED, follow_moves

STEPS_A_REPORT = 32


def parse_options(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    add_run_options(parser)
    add = parser.add_argument
    add("--teacher", default="expert", help="any player that nr.play takes")
    add("--map", default="world")
    add("--tiers", default="hard,brutal")
    add("--decisions", type=float, default=2e5)
    add("--envs", type=int, default=32, help="for each tier")
    add("--learning-rate", type=float, default=5e-3)
    return parser.parse_args(arguments)


def nearest_move(view, order):
    """No move names its sources, so the target's neighbours send at least as many troops."""
    if isinstance(order, nr.Build):
        place, move = order.province, FIRST_BUILD_MOVE + BUILDINGS.index(order.building)
    elif isinstance(order, nr.Rally):
        place, move = order.province if order.aim is None else order.aim, AIM_MOVE
    elif order.sources is None:
        group = len(GROUPS) - 1 if order.within == "all" else np.searchsorted(GROUPS, order.within)
        place, move = order.target, group * AMOUNTS + np.searchsorted(SHARES, order.share)
    else:
        garrisons = sum(view.garrisons[view.map.province(source)] for source in order.sources)
        offers = [view.group_troops(order.target, 1, share) for share in SHARES[:-1]]
        place, move = order.target, np.searchsorted(offers, garrisons * order.share // 100)
    return 1 + view.map.province(place) * MOVES + move


def imitate(run, wars, teacher, own_part):
    """Learn from one step of a batch of wars. Return the loss and the scores of those that end."""
    network, inputs, count = run.network, wars.read(), wars.env.num_envs
    labels = np.zeros((count, MAX_ORDERS), np.int64)
    for index in range(count):
        view = wars.env.view(index)
        moves = [nearest_move(view, order) for order in teacher(view) or ()][:MAX_ORDERS]
        labels[index, : len(moves)] = moves
    wanted = tensors(follow_moves(wars.reader.charts, wars.inputs, wars.masks, labels))
    states = network(inputs)
    loss = -network.weigh(inputs, wanted, *states)[0].sum() / (wanted.rows != UNUSED).sum()
    wars.read()  # following the labels used up the charts' troops
    own = wars.draw(network.logits(*states), run.rng).actions
    loss.backward()
    run.step()
    _, _, scores = wars.step(np.where(np.arange(count)[:, None] < own_part * count, own, labels))
    return loss.item(), scores


def main(arguments=None):
    options = parse_options(arguments)
    teacher, tiers = nr.make_policy(options.teacher), options.tiers.split(",")
    with Run(options, int(options.decisions)) as run:
        fronts = {tier: Wars(options.map, tier, options.envs, run.new_seed()) for tier in tiers}
        while run.progress < 1:
            run.set_rate(options.learning_rate * (1 - run.progress))
            losses, scores = [], {tier: [] for tier in tiers}
            for tier in tiers * STEPS_A_REPORT:
                loss, ended = imitate(run, fronts[tier], teacher, min(1, 2 * run.progress))
                losses.append(loss)
                scores[tier].extend(ended)
            run.report(len(losses) * options.envs, options.map, scores, {"loss": np.mean(losses)})


if __name__ == "__main__":
    main()
