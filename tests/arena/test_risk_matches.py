import re
from collections import Counter
from itertools import pairwise

from nations_royale_env.arena import events
from nations_royale_env.arena.pictures import frames
from nations_royale_env.arena.plugin import game_of
from tests.arena.readers import reader


def test_the_moves_of_a_log_add_up_to_each_of_its_boards(play_match):
    log = play_match("risk", ["planner", "greedy", "random", reader])
    assert {event.kind for event in log.events} >= {"trade", "fortify", "eliminated", "card_drawn"}
    shown = list(frames(log, every_move=True))
    for before, frame in pairwise(shown):
        if log.events[frame.n].kind == "board":
            assert before[2:] == frame[2:]
    assert set(shown[-1].owners) == {log.end.winner}


def test_the_drawing_has_the_territories_of_the_log(play_match):
    start = play_match("risk", ["greedy"] * 3, rounds=1).start
    assert [shape.name for shape in game_of(start).drawing().territories] == start.territories


def test_an_attack_stops_at_until_and_moves_in_what_it_was_told(play_match):
    def careful(system, prompt):
        return re.sub("(ATTACK .*)", r"\1 UNTIL 2 MOVE 3", reader(system, prompt))

    log = play_match("risk", [careful] * 3, rounds=4)
    assert min(attack.attackers_after for attack in log.of(events.Attack)) == 1
    assert max(capture.troops for capture in log.of(events.Capture)) == 3


def test_again_is_granted_two_plans_a_turn(play_match):
    def insatiable(system, prompt):
        reply = reader(system, prompt)
        first = re.search("ATTACK .*", reply)
        return f"<orders>{first[0]} MOVE 1; AGAIN</orders>" if first else reply

    log = play_match("risk", [insatiable, "random", "random"], rounds=5)
    plans = Counter(reply.turn for reply in log.of(events.Reply) if reply.phase == "attack")
    assert max(plans.values()) == 2


def test_a_prompt_names_the_own_cards_and_no_others(play_match):
    prompts = []
    log = play_match("risk", [lambda s, p: prompts.append(p) or reader(s, p)] * 3, rounds=4)
    hands, asked = {0: [], 1: [], 2: []}, iter(prompts)
    for event in log.events:
        if isinstance(event, events.CardDrawn):
            hands[event.seat].append(event.card)
        elif isinstance(event, events.Trade):
            hands[event.seat] = list((Counter(hands[event.seat]) - Counter(event.cards)).elements())
        elif isinstance(event, events.Reply):
            named = re.findall(
                r"(?<=[:,] )[\w ]+ \((?:infantry|cavalry|artillery)\)|Wild", next(asked)
            )
            assert sorted(named) == sorted(hands[event.seat])
    assert all(hands.values())
