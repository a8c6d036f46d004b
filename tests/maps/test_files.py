import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nations_royale_env.errors import InputError
from nations_royale_env.maps import BUILT_IN, Map, MapFile, load_map
from nations_royale_env.maps.schema import MAX_FILE_BYTES, MAX_OUTLINE_POINTS

TRIANGLE = [[0, 0], [1, 0], [0, 1]]


def channel():
    """A version 1 file, which every later release must still open."""
    return {
        "version": 1,
        "name": "Channel",
        "nations": [{"name": "Britain", "capital": "York"}, {"name": "France", "capital": "Paris"}],
        "provinces": [
            {"name": "York", "size": 2, "borders": ["Kent"]},
            {"name": "Kent", "borders": ["york"], "sea_lanes": ["Paris"]},
            {"name": "Paris", "size": 3},
        ],
    }


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("maps") / "map.json"

    def write_and_load(content):
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return load_map(path)

    return write_and_load


def test_a_file_may_name_a_link_at_one_end_or_both(load):
    board = load(channel())
    assert (board.borders, board.sea_lanes) == (((0, 1),), ((1, 2),))
    assert (board.sizes, board.capitals) == ((2, 1, 3), (0, 2))
    assert board.centres is None and board.outlines is None


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_saved_map_loads_as_the_same_map(name, tmp_path):
    board = load_map(name)
    board.save(tmp_path / "map.json")
    assert load_map(str(tmp_path / "map.json")) == board
    assert Map.from_file(MapFile.model_validate_json(board.to_file().model_dump_json())) == board


def test_an_edited_file_is_read_again(load):
    assert [load(channel() | {"name": name}).name for name in ("One", "Two")] == ["One", "Two"]


def test_a_newer_format_asks_for_an_upgrade(load):
    with pytest.raises(InputError, match=r"format version 2 .* upgrade"):
        load({"rivers": [], **channel(), "version": 2})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"border": ["Paris"]}, r"provinces\.1\.border"),
        ({"sea_lanes": ["Pariss"]}, "'Kent' names an unknown province 'Pariss'; choose from Paris"),
        ({"size": 0}, "Kent has size 0"),
        ({"centre": [1, 2]}, "'York' has no centre"),
        ({"centre": [1, float("nan")]}, "centre"),
        ({"outline": [TRIANGLE]}, "'York' has no outline"),
        ({"outline": [TRIANGLE[:2]]}, "at least 3"),
    ],
)
def test_a_mistake_is_named_along_with_the_file(load, change, message):
    content = channel()
    content["provinces"][1] |= change
    with pytest.raises(InputError, match=rf"map\.json: .*{message}"):
        load(content)


@pytest.mark.parametrize(
    ("drawing", "message"),
    [
        ({"outline": [TRIANGLE]}, "needs a centre"),
        ({"centre": [0, 0], "outline": [TRIANGLE * (MAX_OUTLINE_POINTS // 9 + 1)]}, "the limit"),
    ],
)
def test_outlines_need_centres_and_have_a_limit(load, drawing, message):
    content = channel()
    for province in content["provinces"]:
        province |= drawing
    with pytest.raises(InputError, match=message):
        load(content)


@pytest.mark.parametrize(
    "content",
    [b"", b'{"version": 1, "na', b"\xff\xfe", b"[" * 100_000, b"[]", b" " * (MAX_FILE_BYTES + 1)],
    ids=["empty", "cut short", "not text", "deep", "a list", "huge"],
)
def test_a_damaged_file_gets_one_line(load, content):
    with pytest.raises(InputError, match=r"^.*map\.json.*\Z"):
        load(content)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=4
)


@given(key=st.sampled_from(["name", "size", "borders", "centre", "outline"]), value=JSON)
def test_any_value_in_a_province_loads_or_gets_one_printable_line(load, key, value):
    content = channel()
    content["provinces"][1][key] = value
    try:
        assert len(load(content).names) == 3
    except InputError as error:
        assert str(error).isprintable()


@pytest.mark.parametrize("name", ["wrold", "World", "w" * 5000, "world\0", None])
def test_an_unknown_map_is_offered_the_built_in_ones(name):
    with pytest.raises(InputError, match=r"unknown map .*world.*map file's path"):
        load_map(name)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"cannot read map file .*gone\.json"):
        load_map(tmp_path / "gone.json")
