"""The report's review, in Chromium: from the first key to the next run."""

import csv
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Page, expect, sync_playwright

Command = Callable[[str], list[list[str]]]

MARKUP = "</script><img src=x onerror=document.title='run'>"
# Twins on both sides keep every match in doubt.
SOURCES = [MARKUP, "007", "=1+1", 'a,"b"', "Müller", "plain"]
TARGETS = ["t0", "t1", "+t2", "t3", "t4", "t5"]
LINK = "link a.csv b.csv"

pytestmark = pytest.mark.skipif(shutil.which("chromium") is None, reason="needs chromium")


@pytest.fixture
def page(command: Command) -> Iterator[Page]:
    for name, ids, surname in (("a.csv", SOURCES, "Lovelace"), ("b.csv", TARGETS, "Lovelase")):
        people = [(f"Ada {surname} <b>", "London"), ("Emmy Noether", "Erlangen"), ("Kurt Gödel", "Brno")]
        with open(name, "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(
                [("id", "name", "town"), *((id, *people[n // 2]) for n, id in enumerate(ids))]
            )
    command(f"{LINK} --report report.html")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_context(offline=True, viewport={"width": 1100, "height": 480}).new_page()
        faults: list[object] = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "request", lambda request: None if request.url.startswith("file:") else faults.append(request)
        )
        page.goto(Path("report.html").resolve().as_uri())
        yield page
        assert faults == [] and page.title().startswith("Alignment report")


def shown(page: Page) -> list[str]:
    """The ids of the two records on the screen."""
    return page.locator(".comparison:visible .ids td").all_text_contents()


def press(page: Page, keys: str) -> None:
    for key in keys:
        page.keyboard.press(key)


def save(page: Page, name: str) -> list[list[str]]:
    with page.expect_download() as download:
        press(page, "s")
    download.value.save_as(name)
    with open(name, newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file))[1:]


def test_keys_answer_and_the_next_run_keeps_the_answers(page: Page, command: Command) -> None:
    status = page.locator("#review .place")
    # The first key only brings the question into view.
    press(page, "y")
    expect(status).to_contain_text("Question 1 of 6, 0 answered")
    denied = shown(page)
    press(page, "n")
    affirmed = shown(page)
    assert affirmed[0] == denied[0] and affirmed[1] != denied[1]
    press(page, "y")
    alone = shown(page)[0]
    press(page, "xyu")
    expect(status).to_contain_text("Question 3 of 6, 2 answered")

    page.reload()
    expect(status).to_contain_text("Question 3 of 6, 2 answered")
    page.locator("#review").scroll_into_view_if_needed()
    page.locator("#review article:visible").scroll_into_view_if_needed()
    typed = [shown(page)[0], next(id for id in reversed(TARGETS) if id != affirmed[1])]
    press(page, "o")
    page.keyboard.type(typed[1] + "\n")
    assert [row[2] for row in save(page, "answers.csv")] == ["no", "yes", "none", "yes"]

    rows = command(f"{LINK} --answers answers.csv --report next.html")
    matches = {source: (target, score) for source, target, score in rows}
    assert all(matches[source] == (target, "1") for source, target in (affirmed, typed))
    assert alone not in matches

    page.goto(Path("next.html").resolve().as_uri())
    expect(status).to_contain_text("0 answered")
    press(page, "k")
    assert len(save(page, "all.csv")) == 4


def test_differences_are_marked_and_text_stays_text(page: Page, command: Command) -> None:
    press(page, "j")
    seen = set()
    for _ in SOURCES:
        seen.add(shown(page)[0])
        if shown(page)[0] == MARKUP:
            assert page.locator(".comparison:visible mark").all_text_contents() == ["c", "s"]
        press(page, "x")
    assert seen == set(SOURCES) and page.locator("img, b").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert {row[0] for row in save(page, "answers.csv")} >= {"'007", "'=1+1", 'a,"b"', "Müller"}
    assert command(f"{LINK} --answers answers.csv") == []
