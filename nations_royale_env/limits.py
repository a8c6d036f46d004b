"""The capacities that maps are checked against and that the engine's tables are cut to."""

MAX_PROVINCES = 512
MAX_NATIONS = 48
MAX_NEIGHBOURS = 16
MAX_ORDERS = 8  # in one decision
