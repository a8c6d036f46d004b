import csv

import pytest

from nations_royale_env.bench.entries import Aborted, Finished, Replies
from nations_royale_env.bench.leaderboard import as_csv, in_rank_order
from nations_royale_env.bench.summary import summarise
from nations_royale_env.game.tiers import SCORED_TIERS


def war(tier="easy", number=1, score=1.0, **more):
    facts = {"share": 0.7, "seconds": 50, "decisions": 10, "orders": 40, "refused": 4, "digest": ""}
    outcome = "won" if score == 1 else "timeout"
    return Finished(tier=tier, war=number, outcome=outcome, score=score, **facts | more)


def player(name, score, numbers=(1, 2, 3), more=()):
    wars = [war(tier, number, score) for tier in SCORED_TIERS for number in numbers]
    return summarise(name, {}, [*wars, *more])


def test_a_rank_needs_the_first_three_wars_of_every_tier():
    assert player("a", 1).ranked
    assert not player("a", 1, (1, 2, 4, 5)).ranked
    assert summarise("a", {}, [war()]).score is None


def test_brutal_wars_stay_out_of_the_score():
    summary = player("a", 0.25, more=[war("brutal")])
    assert (summary.score, summary.tiers["brutal"].score) == (25, 100)


def test_ranked_players_come_first_and_equal_scores_share_a_rank():
    players = [player("new", 1, (1,)), player("c", 0.1), player("a", 0.4), player("b", 0.4)]
    ranking = [(rank, summary.name) for rank, summary in in_rank_order(players)]
    assert ranking == [(1, "a"), (1, "b"), (3, "c"), (None, "new")]


def test_an_aborted_war_counts_in_the_cost_and_in_nothing_else():
    paid = Replies(
        requests=12, unmeasured=6, input_tokens=6000, seconds=30, cost_usd=2, truncated=3
    )
    left = Aborted(tier="easy", war=2, reason="", replies=Replies(requests=5, cost_usd=1))
    figures = summarise("a", {}, [war(replies=paid, retries=2), left]).tiers["easy"]
    assert (figures.score, figures.wars, figures.aborted, figures.requests) == (100, 1, 1, 12)
    assert (figures.cost_usd, figures.cost_usd_per_war) == (3, 2)
    assert (figures.orders_per_decision, figures.refusal_rate) == (4, 0.1)
    assert (figures.seconds_per_decision, figures.truncated_rate) == (3, 0.25)
    assert figures.input_tokens_per_decision == pytest.approx(1200)


def test_what_was_not_measured_is_none_and_never_zero():
    summary = summarise("a", {}, [war(replies=Replies(requests=10, unmeasured=10))])
    assert (summary.cost_usd, summary.input_tokens_per_decision) == (None, None)


def test_a_name_is_no_formula_in_a_spreadsheet():
    rows = list(csv.DictReader(as_csv([player("=1+1", 1)]).splitlines()))
    assert [row["tier"] for row in rows] == ["all", *SCORED_TIERS]
    assert (rows[0]["player"], rows[0]["score"], rows[0]["cost_usd"]) == ("'=1+1", "100.0", "")
