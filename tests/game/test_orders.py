"""Orders as values, and as rows."""

import copy
import dataclasses
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nations_royale_env.engine.codes import ALL, Refusal
from nations_royale_env.errors import InputError
from nations_royale_env.game.orders import BUILDINGS, Build, Rally, Send, Void, within_limit
from nations_royale_env.game.rows import Row, order_in, pack, row_of, rows_in, unpack
from nations_royale_env.limits import MAX_PROVINCES
from nations_royale_env.maps import load_map
from tests.engine.graphs import chain

LARGEST = chain(MAX_PROVINCES)
provinces, shares = st.integers(0, MAX_PROVINCES - 1), st.integers(1, 100)
orders = st.one_of(
    st.builds(Send, st.sets(provinces, min_size=1).map(sorted), provinces, shares),
    st.builds(Send, st.none(), provinces, shares, st.integers(1, ALL - 1) | st.just("all")),
    st.builds(Build, provinces, st.sampled_from(BUILDINGS)),
    st.builds(Rally, provinces, st.none() | provinces).filter(lambda o: o.aim != o.province),
    st.builds(Void, st.sampled_from(list(Refusal)[1:])),
)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (Send(sources=["Paris"], target="Lyon", share=75), Send("Paris", "Lyon", 75)),
        (Send(np.array([1, 2]), np.int16(3), np.int64(50)), Send(range(1, 3), 3, 50)),
        (Send(within="ALL", target=3), Send(within="all", target=3, share=100)),
        (Send(within=np.int8(2), target=3), Send(within=2, target=3)),
        (Build(np.int64(4), "Fort"), Build(province=4, building="fort")),
        (Rally(np.uint8(4), None), Rally(province=4, aim=None)),
    ],
)
def test_orders_that_say_the_same_are_equal(one, other):
    assert (one, hash(one), repr(one)) == (other, hash(other), repr(other))


@given(orders)
def test_an_order_is_a_frozen_value(order):
    assert order == copy.deepcopy(order) == pickle.loads(pickle.dumps(order))
    assert order == dataclasses.replace(order)
    with pytest.raises(dataclasses.FrozenInstanceError):
        setattr(order, dataclasses.fields(order)[0].name, None)


def test_an_order_does_not_change_with_the_list_that_it_was_made_from():
    sources = [1]
    order = Send(sources, 3)
    sources.append(2)
    assert order == Send([1], 3)


@pytest.mark.parametrize(
    ("kind", "arguments", "cause"),
    [
        (Send, (None, 1), "either sources or within"),
        (Send, ([0], 1, 50, 2), "not both"),
        (Send, ([], 1), "at least one source"),
        (Send, ([0],), "name or an index, not None"),
        (Send, ([0.0], 1), "name or an index"),
        (Send, ([0], True), "name or an index"),
        *[(Send, ([0], 1, share), "share") for share in (0, 101, 0.5, "50", True, np.nan)],
        *[(Send, (None, 1, 50, within), "within") for within in (0, -1, 1.5, "most")],
        (Build, (0, "barack"), "unknown building 'barack'; choose from barracks"),
        (Build, (0, 1), "unknown building"),
        (Rally, (None, 1), "name or an index"),
    ],
)
def test_a_malformed_order_is_refused_when_it_is_made(kind, arguments, cause):
    with pytest.raises(InputError, match=cause):
        kind(*arguments)


@given(st.lists(orders), st.integers(0, 47), st.integers(0, 9000))
def test_orders_come_back_from_their_rows(orders, nation, tick):
    rows = [row_of(order, nation, LARGEST, tick) for order in orders]
    records = rows_in(pack(rows))
    assert [order_in(row) for row in unpack(records)] == orders
    for field in Row._fields[1:]:  # the packing agrees with the record that kernels read
        assert records[field].tolist() == [getattr(row, field) for row in rows]


def test_a_name_in_any_case_gives_the_same_row_as_its_index():
    world = load_map("world")
    paris, berlin = world.province("Paris"), world.province("Berlin")
    assert row_of(Send("PARIS", "berlin"), 0, world) == row_of(Send(paris, berlin), 0, world)


def test_a_group_wider_than_any_map_is_all():
    assert order_in(row_of(Send(within=10**30, target=0), 0, LARGEST)).within == "all"


def test_an_unknown_province_is_named_with_the_nearest():
    with pytest.raises(InputError, match="unknown province 'Pariss'; nearest: Paris"):
        row_of(Build("Pariss", "fort"), 0, load_map("world"))


def test_orders_past_the_limit_become_refusals_and_unreadable_lines_use_up_none_of_it():
    fort, unreadable = Build(0, "fort"), Void(note="BILD")
    listed = within_limit([unreadable, fort, fort, fort], 2)
    assert listed == [unreadable, fort, fort, Void(Refusal.TOO_MANY_ORDERS)]


@pytest.mark.parametrize(("given", "count"), [(None, 0), (Rally(0, 1), 1), (iter([Void()]), 1)])
def test_a_policy_may_return_nothing_one_order_or_any_iterable(given, count):
    assert len(within_limit(given, 8)) == count


def test_sends_that_name_the_same_sources_in_another_order_are_equal():
    assert {Send([1, 2], 3, 50)} == {Send([2, 1], 3, 50)}
    assert Send([1, 2], 3, 50) != Send([1], 3, 50)
