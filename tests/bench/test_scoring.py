import numpy as np
import pytest

import nations_royale_env as nr
from nations_royale_env.errors import InputError

TIERS = ("easy", "medium", "hard", "extreme")


def wins(*counts, of=60):
    return {tier: [1] * won + [0] * (of - won) for tier, won in zip(TIERS, counts, strict=True)}


# The ends were worked out with bc.
@pytest.mark.parametrize(
    ("wars", "expected"),
    [
        (wins(60, 51, 40, 11), (67.5, 62.9195, 72.0805)),
        (wins(59, 35, 23, 12), (53.75, 48.6338, 58.8662)),
        (wins(3, 3, 3, 3, of=3), (100, 83.1636, 100)),
        (wins(0, 0, 0, 0, of=3), (0, 0, 16.8364)),
        (
            {"easy": [1, 0.25], "medium": [0.5], "hard": [0, 0, 0.3], "extreme": [0]},
            (30.625, 10.0919, 51.1581),
        ),
    ],
)
def test_the_score_and_its_interval_match_worked_examples(wars, expected):
    score = nr.score(wars)
    assert (score.value, score.low, score.high) == pytest.approx(expected, abs=1e-3)


def test_arrays_and_generators_are_lists_too():
    wars = {"easy": np.float32([1, 0]), "medium": iter([0.5]), "hard": (1,), "extreme": [0]}
    assert nr.score(wars).value == 50


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"hard": []}, "hard has none"),
        ({"brutal": [1]}, "brutal"),
        ({"easy": [70]}, "from 0 to 1"),
        ({"easy": [float("nan")]}, "from 0 to 1"),
        ({"easy": "1"}, "from 0 to 1"),
        ({"easy": 1}, "list"),
    ],
)
def test_what_is_no_set_of_war_scores_is_refused(change, words):
    with pytest.raises(InputError, match=words):
        nr.score(wins(1, 1, 1, 1) | change)
