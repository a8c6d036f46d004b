"""The multi-agent env's kernels: each serves all the seats of one war in one call."""

from nations_royale_env.encoding.actions import decode
from nations_royale_env.encoding.tensors import observe
from nations_royale_env.engine.victory import score_of, share_of
from nations_royale_env.envs.stepping import reward_for, score_paid
from nations_royale_env.jit import entry_kernel
from nations_royale_env.records import Array


@entry_kernel
def decode_all(
    wars: Array, atlases: Array, forms: Array, nations: Array, actions: Array, rows: Array
) -> int:
    """Write the orders of each nation's action as rows, in the seating order, and count them."""
    war, count = wars[0], 0
    for place in range(war.secrets.player_count):
        for index in range(len(nations)):
            if nations[index] == war.secrets.seating[place]:
                action, as_moves = actions[index], forms[0].as_moves
                count += decode(
                    atlases[0], war.board, nations[index], action, as_moves, rows[count:]
                )
    return count


@entry_kernel
def observe_all(
    wars: Array,
    atlases: Array,
    rules: Array,
    forms: Array,
    graph: Array,
    nations: Array,
    buffer: Array,
) -> None:
    war = wars[0]
    for index in range(len(nations)):
        seat = war.secrets.seats[nations[index]]
        observe(atlases[0], rules[0], war.board, seat, graph, forms[0].spans, buffer, index)


@entry_kernel
def note_paid(wars: Array, atlases: Array, nations: Array, paid: Array) -> None:
    board = wars[0].board
    for index in range(len(nations)):
        paid[index] = score_paid(board.tick, score_of(atlases[0], board, nations[index]))


@entry_kernel
def measure_all(
    wars: Array,
    atlases: Array,
    nations: Array,
    dense: bool,
    paid: Array,
    rows: Array,
    measures: Array,
    counts: Array,
) -> None:
    """Write rows of reward, score and share, and of outcome, orders and refused, by nation."""
    atlas, board = atlases[0], wars[0].board
    for index in range(len(nations)):
        nation = nations[index]
        outcome, score = board.outcome[nation], score_of(atlas, board, nation)
        measures[0, nation] = reward_for(dense, paid[index], score, outcome)
        measures[1, nation], measures[2, nation] = score, share_of(atlas, board, nation)
        counts[0, nation], counts[1, nation], counts[2, nation] = outcome, 0, 0
    for index in range(len(rows)):
        counts[1, rows[index].nation] += 1
        counts[2, rows[index].nation] += rows[index].refusal != 0
