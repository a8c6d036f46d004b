"""Maps of any shape, for properties."""

from itertools import product
from string import ascii_lowercase

from hypothesis import strategies as st

from nations_royale_env.limits import MAX_NATIONS, MAX_NEIGHBOURS, MAX_PROVINCES
from nations_royale_env.maps import Map

NAMES = ["Q" + "".join(letters) for letters in product(ascii_lowercase, repeat=2)]


def map_of(links, capitals, sizes=None):
    """`links` says of each pair of provinces, lower first, whether it is a sea lane."""
    count = 1 + max(b for _, b in links)
    return Map(
        name="graph",
        names=tuple(NAMES[:count]),
        sizes=tuple(sizes or [1] * count),
        nations=tuple(f"Nation {name}" for name in NAMES[: len(capitals)]),
        capitals=tuple(capitals),
        borders=tuple(sorted(pair for pair, by_sea in links.items() if not by_sea)),
        sea_lanes=tuple(sorted(pair for pair, by_sea in links.items() if by_sea)),
    )


def chain(count, by_sea=False):
    return map_of({(p, p + 1): by_sea for p in range(count - 1)}, [0, count - 1])


def densest_map():
    """Every limit at once: 512 provinces of size 3, each with 16 neighbours, and 48 nations."""
    links = {
        tuple(sorted((p, (p + step) % MAX_PROVINCES))): step % 3 == 0
        for p in range(MAX_PROVINCES)
        for step in range(1, MAX_NEIGHBOURS // 2 + 1)
    }
    capitals = [MAX_PROVINCES - 1 - 10 * nation for nation in range(MAX_NATIONS)]
    return map_of(links, capitals, [3] * MAX_PROVINCES)


def random_map(random, most_provinces=14):
    """A connected map in which the provinces' numbers say nothing of where they lie."""
    count = random.randint(5, most_provinces)
    order = random.sample(range(count), count)
    pairs = [(order[random.randrange(max(0, i - 3), i)], order[i]) for i in range(1, count)]
    pairs += [random.sample(order[1:], 2) for _ in range(random.randint(0, count // 2))]
    links = {tuple(sorted(pair)): random.random() < 0.25 for pair in pairs}
    capitals = []
    for p in order:
        if len(capitals) < 5 and not any(tuple(sorted((p, q))) in links for q in capitals):
            capitals.append(p)
    if len(capitals) < 2:
        return random_map(random, most_provinces)
    return map_of(links, capitals, [random.randint(1, 3) for _ in order])


maps = st.randoms(use_true_random=True).map(random_map)
