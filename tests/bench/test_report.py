import csv
import json
import re
import shutil

import pytest

import nations_royale_env as nr
from tests.bench.readers import greedy_reader

MARKUP = "</script><img src=x onerror=\"document.title='broken'\">"


@pytest.fixture(scope="module")
def finished_run(tmp_path_factory):
    def model(system, prompt):
        return MARKUP + (
            greedy_reader(system, prompt)
            if "last reply" in prompt or "Clock: 0 s" not in prompt
            else ""
        )

    folder = tmp_path_factory.mktemp("finished")
    nr.evaluate("median", 2, folder, tiers="extreme")
    nr.evaluate(model, 1, folder, tiers="extreme", name=MARKUP)
    return folder


@pytest.fixture
def run(finished_run, tmp_path):
    return shutil.copytree(finished_run, tmp_path / "run")


def test_the_report_has_one_table_in_four_forms_and_links_every_war(command, run, stored):
    ran = command("report run")
    page = (run / "index.html").read_text()
    players = json.loads((run / "report.json").read_text())["players"]
    rows = list(csv.DictReader((run / "report.csv").read_text().splitlines()))
    assert ran.code == 0
    assert players["median"] == stored("median")
    assert players["reference"]["wars"] == 2
    assert {row["player"] for row in rows} == set(players)
    assert all(name in ran.out for name in players)
    links = re.findall(r'href="(wars/[^"]+)"', page)
    assert len(links) == 3
    assert all((run / link).is_file() for link in links)
    assert "<img" not in page


def test_json_is_all_that_is_printed_when_asked_for(command, run):
    assert "median" in json.loads(command("report run --format json --no-viewers").out)["players"]
    assert not (run / "wars").exists()


def rewrite(path, pattern, replacement):
    changed, count = re.subn(pattern, replacement, path.read_text(), count=1)
    assert count
    path.write_text(changed)


@pytest.mark.parametrize(
    "damage",
    [
        lambda own, _: rewrite(own / "results.jsonl", r'"score":[\d.]+', '"score":0.987'),
        lambda own, _: rewrite(own / "results.jsonl", r'"orders":', '"orders":1'),
        lambda own, _: rewrite(own / "results.jsonl", r'"war":2', '"war":1'),
        lambda own, _: rewrite(own / "results.jsonl", r'"tier":"extreme"', '"tier":"../x"'),
        lambda own, _: rewrite(own / "extreme-01.json", r'"orders": \[\n.*\n', '"orders": [\n'),
        lambda own, _: shutil.copy(own / "extreme-02.json", own / "extreme-01.json"),
        lambda own, _: (own / "extreme-01.json").unlink(),
        lambda _, model: rewrite(model / "extreme-01.jsonl", r"^.*\n", ""),
        lambda _, model: rewrite(model / "results.jsonl", r'"retries":1', '"retries":0'),
    ],
    ids=["score", "count", "twice", "tier", "order", "other war", "no replay", "reply", "retries"],
)
def test_a_result_that_does_not_match_is_refused(command, run, damage):
    damage(run / "players/median", next(run.glob("players/script*")))
    ran = command("report run --no-viewers")
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert not (run / "index.html").exists()


def test_a_name_in_two_folders_is_told_apart(command, run):
    shutil.copytree(run, run.with_name("other"))
    ran = command("report run other run --out both --no-viewers")
    assert "median (run)" in ran.out
    assert "median (other)" in ran.out


def test_someone_elses_page_is_not_overwritten(command, run):
    (run / "index.html").write_text("mine")
    assert command("report run").code == 2
    assert (run / "index.html").read_text() == "mine"


def test_a_folder_with_no_run_is_named(command):
    assert "nowhere is not a bench run folder" in command("report nowhere").err


@pytest.mark.browser
def test_a_browser_reaches_a_models_words_from_the_report_and_shows_them_as_text(
    command, run, page
):
    command("report run")
    page.goto((run / "index.html").as_uri())
    assert page.get_by_role("rowheader", name=MARKUP).first.is_visible()
    page.click("a.war[href*=script]")
    page.get_by_text("Reply", exact=True).click()
    assert MARKUP in page.get_by_text("[Asked once more]").inner_text()
    assert page.locator("img[src=x]").count() == 0
