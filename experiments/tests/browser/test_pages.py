"""Opens chunklab's pages in Chromium. CHUNKLAB names the binary; `just browser-test` sets it."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Locator, Page, sync_playwright

LIT = "rgb(255, 214, 84)"
DARK = "rgb(62, 76, 94)"
MARKUP = "<img src=x onerror=alert(1)>"
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def chunklab(folder: Path, *arguments: str) -> None:
    binary = Path(os.environ["CHUNKLAB"]).resolve()
    ended = subprocess.run([binary, *arguments], cwd=folder, capture_output=True, check=False)
    # A few trials may miss a verdict, which exits 1 after the report is written.
    assert ended.returncode in (0, 1), ended.stderr


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture(params=[1280, 375], ids=["laptop", "phone"])
def page(browser: Browser, request: pytest.FixtureRequest) -> Iterator[Page]:
    """A page that fails its test on a console error, a download or sideways scrolling."""
    page = browser.new_page(viewport={"width": request.param, "height": 800})
    faults: list[object] = []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda it: it.is_navigation_request() or faults.append(it.url))
    yield page
    assert faults == []
    assert page.evaluate("document.documentElement.scrollWidth") <= request.param
    page.close()


@pytest.fixture(scope="module")
def report(tmp_path_factory: pytest.TempPathFactory) -> str:
    folder = tmp_path_factory.mktemp("reproduce")
    chunklab(folder, "reproduce", "--trials", "2", "--out", ".")
    return (folder / "report.html").as_uri()


def colour(figure: Locator, unit: str) -> str:
    box = figure.locator(f"g.unit:has(> title:text-is('{unit}')) > rect").first
    return box.evaluate("box => getComputedStyle(box).fill")


def bypasses(figure: Locator) -> int:
    return figure.locator("path[data-steps]").evaluate_all(
        """links => links.map(link => getComputedStyle(link))
            .filter(it => it.stroke == 'rgb(213, 94, 0)' && parseFloat(it.strokeWidth) > 0).length"""
    )


def test_the_slider_darkens_irrelevant_features_and_shows_bypasses(page: Page, report: str) -> None:
    page.goto(report)
    figure = page.locator("figure:has(.slider)", has_text="the cup network")
    assert (colour(figure, "expensive"), colour(figure, "liftable")) == (LIT, DARK)

    figure.locator("input").fill("19")
    assert "cycle 19" in figure.locator("output").inner_text()
    assert (colour(figure, "expensive"), colour(figure, "liftable")) == (DARK, LIT)
    assert bypasses(figure) == 0

    figure.locator("input").press("End")
    assert bypasses(figure) >= 5


def test_every_slider_changes_its_picture(page: Page, report: str) -> None:
    page.goto(report)
    figures = page.locator("figure:has(.slider)").all()
    assert len(figures) >= 3
    for figure in figures:
        before = figure.locator("svg").inner_html()
        figure.locator("input").press("End")
        assert figure.locator("svg").inner_html() != before


def test_names_in_a_theory_stay_text(page: Page, tmp_path: Path) -> None:
    (tmp_path / "theory.pl").write_text(f"good :- tag='{MARKUP}', flag.\n")
    rows = "".join(f"{MARKUP},{n % 2},{n % 2}\n" for n in range(12))
    (tmp_path / "rows.csv").write_text(f"tag,flag,good\n{rows}")
    for command, flags in [("explain", ["--row", "2"]), ("evaluate", ["--folds", "3"])]:
        chunklab(tmp_path, "ilpi", command, "theory.pl", "rows.csv", *flags, "--html", "page.html")
        page.goto((tmp_path / "page.html").as_uri())
        assert page.locator("svg").count() > 0
        assert page.locator("img").count() == 0
        assert command == "evaluate" or MARKUP in page.locator("main").inner_text()


def test_symbols_in_rules_stay_text(page: Page, tmp_path: Path) -> None:
    (tmp_path / "my.rules").write_text(
        "mode stream\nsymbols <img\na -> <img / _ b\nb -> c / <img _\n"
    )
    chunklab(tmp_path, "chunk", "train", "my.rules", "-o", "model.ron")
    chunklab(tmp_path, "chunk", "list", "model.ron", "--html", "page.html")
    page.goto((tmp_path / "page.html").as_uri())
    assert "<img" in page.locator("figure:has(.slider)").first.text_content()
    assert page.locator("img").count() == 0
