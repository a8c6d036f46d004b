"""A stand-in judge that knows only what its prompts say."""

import json
import re


def pass_of(system):
    if "Score every seat" in system:
        return "scoring"
    return "highlights" if "Pick the highlights" in system else "meta"


def answer(system, prompt):
    return {"scoring": _scoring, "highlights": _highlights, "meta": _meta}[pass_of(system)](
        system, prompt
    )


def fair(system, prompt):
    return json.dumps(answer(system, prompt))


class Judge:
    """Answers as `fair` does, but lets `spoil` change or replace its answers in one pass."""

    def __init__(self, spoilt_pass=None, spoil=None):
        self.asked = []
        self._pass, self._spoil = spoilt_pass, spoil

    def __call__(self, system, prompt):
        self.asked.append((pass_of(system), system, prompt))
        reply = answer(system, prompt)
        text = self._spoil(reply) if pass_of(system) == self._pass else None
        return text if isinstance(text, str) else json.dumps(reply)

    @property
    def passes(self):
        return [name for name, _, _ in self.asked]


def _scoring(system, prompt):
    """The winner gets 8 for everything, and the others 3."""
    metrics = re.findall(r"^- (\w+): ", system, re.MULTILINE)
    players = [
        {
            "seat": seat,
            "scores": {
                metric: {"score": 8 if f"Result: {seat} won" in prompt else 3, "reason": "Seen."}
                for metric in metrics
            },
            "commentary": f"{seat} played on.",
        }
        for seat in re.search(r"^Seats: (.*)", prompt, re.MULTILINE)[1].split(", ")
    ]
    return {"players": players, "narrative": "It began.\n\nIt ended."}


def _highlights(system, prompt):
    said = re.findall(r'^(\w+) (?:says[^:]*|thinks): (".*")$', prompt, re.MULTILINE)
    quotes = [{"seat": s, "text": json.loads(text), "category": "funny"} for s, text in said[:2]]
    moments = [{"turn": 1, "kind": "blunder", "description": "A slip."}]
    return {"quotes": quotes, "moments": moments, "summary": "A short war."}


def _meta(system, prompt):
    players = re.match(r"Players: (.*)", prompt)[1].split(", ")
    return {
        "summary": f"{players[0]} leads.",
        "rankings": [{"player": p, "strengths": ["Bold"], "weaknesses": ["Rash"]} for p in players],
        "insights": [{"kind": "rivalry", "title": "A feud", "text": " and ".join(players)}],
        "top_highlights": [1],
    }
