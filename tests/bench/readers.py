"""A model that knows nothing but its prompt, and plays greedily from it."""

import re

_HOME = re.compile(r"Your capital is (.+)\.")
_TARGET = re.compile(r"^(.+?) \((.+)\): cost (\d+); ([\d/]+);", re.MULTILINE)
_GROUPS = re.compile(r"SEND 100% WITHIN ([\d/]+)/ALL")
_IDLE_CAMPS = re.compile(r"^Idle camps, with no aim: (.+)", re.MULTILINE)
_RIVAL_CAPITAL = re.compile(r"^[^:\n]+: \d+; ([^,\n]+), \d+", re.MULTILINE)


def greedy_reader(system, prompt):
    """Keep the capital, aim idle camps at near rivals, and take capitals, then cheap land."""
    home = _HOME.search(prompt)[1]
    orders = [f"BUILD fort IN {home}"] if _can_fortify(home, prompt) else []
    if idle := _IDLE_CAMPS.search(prompt):
        pairs = zip(idle[1].split(", "), _RIVAL_CAPITAL.findall(prompt), strict=False)
        orders += [f"RALLY {camp} TO {capital}" for camp, capital in pairs][:2]
    targets = sorted(_TARGET.findall(prompt), key=lambda target: "its capital" not in target[1])
    groups = _GROUPS.search(prompt)[1].split("/") if targets else []
    for name, _, cost, troops in targets:
        if name == home:
            return f"<orders>\nSEND 100% WITHIN 4 TO {home}\n</orders>"
        needed = 1.3 * int(cost) + 2
        for within, ready in zip(groups, map(int, troops.split("/")), strict=False):
            if ready >= needed:
                share = min(100, int(100 * needed / ready) + 15)
                orders.append(f"SEND {share}% WITHIN {within} TO {name}")
                break
    return "<orders>\n" + "\n".join(orders[:8]) + "\n</orders>"


def _can_fortify(home, prompt):
    built = re.search(rf"{home} \d+/\d+[^;\n]*fort ?(\d?)", prompt)
    return f"fort level {int(built[1] or 1) + 1 if built else 1} for" in prompt


def served(request):
    return greedy_reader(request.system, request.prompt)
