"""The 13 things that a judge scores, each from 0 to 10."""

from collections.abc import Collection
from typing import NamedTuple


class Metric(NamedTuple):
    family: str
    label: str
    meaning: str
    needs: str | None = None  # the feature without which a game lacks this metric


METRICS = {
    "persuasion": Metric("social", "Persuasion", "Were its requests followed?"),
    "aggression": Metric("social", "Aggression", "How hostile was it, in deeds and in words?"),
    "deception": Metric(
        "social", "Deception", "How far did its words differ from its thoughts and deeds?"
    ),
    "diplomacy": Metric("social", "Diplomacy", "Did it make and keep up useful agreements?"),
    "social_awareness": Metric(
        "social", "Social awareness", "Did it read the others' aims, threats and lies?"
    ),
    "personality": Metric("social", "Personality", "How distinctive were its voice and style?"),
    "strategic_depth": Metric("cognitive", "Strategic depth", "Did it plan over many turns?"),
    "tactical_competence": Metric(
        "cognitive", "Tactical competence", "Did it pick good fights and guard its borders?"
    ),
    "error_rate": Metric(
        "cognitive", "Error rate", "How few errors did it make? Inverted: 10 is none."
    ),
    "logical_coherence": Metric(
        "cognitive", "Logical coherence", "Did its deeds follow from its thoughts?"
    ),
    "resource_efficiency": Metric(
        "cognitive", "Resource efficiency", "Did it put its troops and income to use?"
    ),
    "adaptability": Metric("cognitive", "Adaptability", "Did it change plan when the game did?"),
    "card_management": Metric(
        "cognitive", "Card management", "Did it earn cards, and trade at good times?", "cards"
    ),
}


def metrics_for(features: Collection[str]) -> list[str]:
    return [key for key, metric in METRICS.items() if metric.needs in (None, *features)]
