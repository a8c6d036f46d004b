"""Fight a war with a policy of ten lines, through the env and through `nr.play`."""

import gymnasium as gym

import nations_royale_env as nr


def cheapest_first(view):
    """Attack the cheapest bordering provinces, each with the troops of its own neighbours."""
    orders, free = [], set(view.owned)
    for target in sorted(view.bordering, key=lambda province: view.costs[province]):
        sources = sorted(free.intersection(view.map.neighbours(target)))
        if view.garrisons[sources].sum() > 1.3 * view.costs[target]:
            orders.append(nr.Send(sources=sources, target=target, share=100))
            free -= set(sources)
    return orders[:8]


env = gym.make("NationsRoyale-v1", tier="easy")
env.reset(seed=0)
terminated = False
while not terminated:
    observation, reward, terminated, truncated, info = env.step(
        cheapest_first(env.unwrapped.view())
    )
print(
    f"{info['outcome']} with {info['share']:.0%} of the world, for a score of {info['score']:.2f}"
)

# The same seed and orders give the same war through any interface.
result = nr.play(cheapest_first, tier="easy", seed=0)
assert result.digest == env.unwrapped.digest()
result.replay.save("first_war.json")
print("To watch it: nations-royale replay first_war.json --html first_war.html")
