import re

import pytest

from nations_royale_env import TIERS, load_map, parse_reply
from nations_royale_env.game.balance import rules_of
from nations_royale_env.text import manual as manuals
from nations_royale_env.text.manual import manual, orders_text, rules_text

# The board shows what follows from these.
UNTOLD = {"temper", "cap_by_size", "capital_troops"}
TOLD = [n for n in rules_of("easy").dtype.names if n not in UNTOLD and "neutral" not in n]


@pytest.mark.parametrize("number", TOLD)
def test_the_manual_follows_each_rule_number(number, monkeypatch):
    before, retuned = manual(), rules_of("easy").copy()
    retuned[number] += 1
    monkeypatch.setattr(manuals, "rules_of", lambda tier: retuned)
    assert manual() != before


def test_the_manual_is_true_of_every_tier():
    for tier in TIERS:
        assert all((rules_of(tier)[n] == rules_of("easy")[n]).all() for n in TOLD)


def test_every_example_in_the_manual_is_an_order():
    examples = re.findall(r"^(?:SEND|BUILD|RALLY) .*", manual(), re.MULTILINE)
    reply = parse_reply("<orders>" + "\n".join(examples) + "</orders>", load_map("world"))
    assert len(reply.orders) == len(examples) > 5


def test_the_manual_states_the_order_limit():
    assert "at most 8 orders" in manual() and "at most 1 order:" in manual(1)


def test_the_rules_and_orders_suit_a_war_of_several_players():
    shared = rules_text() + orders_text()
    assert "commander" not in shared and "<orders>" not in shared
