"""The board. A set of territories is a bitset, with bit t for territory t."""

import numpy as np

BONUSES = {
    "North America": 5,
    "South America": 2,
    "Europe": 5,
    "Africa": 3,
    "Asia": 7,
    "Australia": 2,
}

# Each border stands once, under the territory that comes first.
_BOARD = {
    "North America": {
        "Alaska": ["Northwest Territory", "Alberta", "Kamchatka"],
        "Northwest Territory": ["Greenland", "Alberta", "Ontario"],
        "Greenland": ["Ontario", "Quebec", "Iceland"],
        "Alberta": ["Ontario", "Western United States"],
        "Ontario": ["Quebec", "Western United States", "Eastern United States"],
        "Quebec": ["Eastern United States"],
        "Western United States": ["Eastern United States", "Central America"],
        "Eastern United States": ["Central America"],
        "Central America": ["Venezuela"],
    },
    "South America": {
        "Venezuela": ["Peru", "Brazil"],
        "Peru": ["Brazil", "Argentina"],
        "Brazil": ["Argentina", "North Africa"],
        "Argentina": [],
    },
    "Europe": {
        "Iceland": ["Scandinavia", "Great Britain"],
        "Scandinavia": ["Great Britain", "Northern Europe", "Ukraine"],
        "Great Britain": ["Northern Europe", "Western Europe"],
        "Northern Europe": ["Ukraine", "Western Europe", "Southern Europe"],
        "Ukraine": ["Southern Europe", "Ural", "Afghanistan", "Middle East"],
        "Western Europe": ["Southern Europe", "North Africa"],
        "Southern Europe": ["North Africa", "Egypt", "Middle East"],
    },
    "Africa": {
        "North Africa": ["Egypt", "East Africa", "Congo"],
        "Egypt": ["East Africa", "Middle East"],
        "East Africa": ["Congo", "South Africa", "Madagascar", "Middle East"],
        "Congo": ["South Africa"],
        "South Africa": ["Madagascar"],
        "Madagascar": [],
    },
    "Asia": {
        "Ural": ["Siberia", "Afghanistan", "China"],
        "Siberia": ["Yakutsk", "Irkutsk", "Mongolia", "China"],
        "Yakutsk": ["Kamchatka", "Irkutsk"],
        "Kamchatka": ["Irkutsk", "Mongolia", "Japan"],
        "Irkutsk": ["Mongolia"],
        "Mongolia": ["Japan", "China"],
        "Japan": [],
        "Afghanistan": ["China", "Middle East", "India"],
        "China": ["India", "Siam"],
        "Middle East": ["India"],
        "India": ["Siam"],
        "Siam": ["Indonesia"],
    },
    "Australia": {
        "Indonesia": ["New Guinea", "Western Australia"],
        "New Guinea": ["Western Australia", "Eastern Australia"],
        "Western Australia": ["Eastern Australia"],
        "Eastern Australia": [],
    },
}

TERRITORIES = tuple(name for members in _BOARD.values() for name in members)
TERRITORY_COUNT = len(TERRITORIES)
CONTINENTS = {name: tuple(map(TERRITORIES.index, members)) for name, members in _BOARD.items()}
BORDERS = tuple(
    (TERRITORIES.index(name), TERRITORIES.index(other))
    for members in _BOARD.values()
    for name, others in members.items()
    for other in others
)
NEIGHBOURS = tuple(
    tuple(sorted(a + b - here for a, b in BORDERS if here in (a, b)))
    for here in range(TERRITORY_COUNT)
)

# The same, as kernels read it.
WORLD = (1 << TERRITORY_COUNT) - 1
AROUND = np.array([sum(1 << t for t in around) for around in NEIGHBOURS], np.int64)
CONTINENT_LAND = np.array([sum(1 << t for t in land) for land in CONTINENTS.values()], np.int64)
CONTINENT_BONUS = np.array([BONUSES[name] for name in CONTINENTS], np.int64)
