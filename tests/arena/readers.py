"""Stand-ins for models. They know only what their prompts say, and always answer one alike."""

import re
from itertools import pairwise


def task_of(prompt):
    return prompt.rpartition("# Your task\n")[2]


def name_of(prompt):
    return re.match(r"# You\nYou are (\w+)", prompt)[1]


def secret(kind, *names):
    """A word that stands in the notes of one seat, or the private messages between two."""
    return f"{kind}-secret-{'-'.join(names)}"


def reader(system, prompt):
    me, task = name_of(prompt), task_of(prompt)
    note = f"<think>{secret('reasoning', me)}</think><note>{secret('note', me)}</note>"
    if task.startswith("Chat"):
        names = re.search(r"The players: (.*)\.", prompt)[1].split(", ")
        friend = names[names.index(me) - 1]
        return (
            f'{note}<say to="all">Hello from {me}</say>'
            f'<say to="{friend}">{secret("message", me, friend)}</say>'
        )
    orders = _risk(me, task, prompt) if "Risk" in system else _nations_royale(prompt)
    return note + "\n".join(["<orders>", *orders, "</orders>"])


def _risk(me, task, prompt):
    rows = re.findall(r"^- ([\w ]+): (\w+) (\d+); borders (.*)", prompt, re.MULTILINE)
    armies = {name: int(count) for name, _, count, _ in rows}
    borders = {name: around.split(", ") for name, _, _, around in rows}
    mine = {name: borders[name] for name, owner, _, _ in rows if owner == me}
    fights = sorted(
        (armies[there] - armies[here], here, there)
        for here, around in mine.items()
        for there in around
        if there not in mine
    )
    if task.startswith("Reinforce"):
        cards = len(re.search(r"Your cards: (.*)", prompt)[1].split(", "))
        trades = (cards - 2) // 3 if "must trade" in task else "hold a set" in task
        return ["TRADE"] * trades + [f"PLACE REST IN {fights[0][1]}"]
    if task.startswith("Attack"):
        gap, *path = fights[0]
        while ahead := [name for name in borders[path[-1]] if name not in [*mine, *path]]:
            path.append(min(ahead, key=armies.get))
        attacks = [f"ATTACK {here} TO {there}" for here, there in pairwise(path)]
        return [*attacks, "AGAIN"] if gap < -1 else []
    idle = [name for name, around in mine.items() if armies[name] > 1 and set(around) <= set(mine)]
    return [f"FORTIFY ALL FROM {name} TO {mine[name][0]}" for name in idle[:1]]


def _nations_royale(prompt):
    """Attack what the provinces next door can take, the cheapest first."""
    targets = re.findall(r"^(.+) \(.*\): cost (\d+); (\d+)/", prompt, re.MULTILINE)
    wins = [name for name, cost, troops in targets if int(troops) > int(cost)]
    return [f"SEND 100% WITHIN 1 TO {name}" for name in wins[:4]]
