"""A model that knows nothing but its prompt, and plays greedily from it."""

import re

_TARGET = re.compile(r"^(.+?) \((.+)\): cost (\d+); ([\d/]+);", re.MULTILINE)
_GROUPS = re.compile(r"SEND 100% WITHIN ([\d/]+)/ALL")
_IDLE_CAMPS = re.compile(r"^Idle camps, with no aim: (.+)", re.MULTILINE)
_RIVAL_CAPITAL = re.compile(r"^[^:\n]+: \d+; ([^,\n]+), \d+", re.MULTILINE)


def greedy_reader(system, prompt):
    """Aim idle camps at the nearest capitals, then take capitals first and cheap land next."""
    idle = _IDLE_CAMPS.search(prompt)
    pairs = zip(idle[1].split(", ") if idle else [], _RIVAL_CAPITAL.findall(prompt), strict=False)
    orders = [f"RALLY {camp} TO {capital}" for camp, capital in pairs][:2]
    groups = _GROUPS.search(prompt)
    targets = sorted(_TARGET.findall(prompt), key=lambda target: "capital" not in target[1])
    for name, _, cost, troops in targets:
        needed = 1.3 * int(cost) + 2
        for within, ready in zip(groups[1].split("/"), map(int, troops.split("/")), strict=False):
            if ready >= needed:
                orders.append(
                    f"SEND {min(100, int(100 * needed / ready) + 15)}% WITHIN {within} TO {name}"
                )
                break
    return "<orders>\n" + "\n".join(orders[:8]) + "\n</orders>"


def served(request):
    return greedy_reader(request.system, request.prompt)
