"""`callsite ui`, over HTTP and in a real Chromium."""

import http.client
import json
import os
import shutil
import threading

import pytest
from playwright.sync_api import expect, sync_playwright

from callsite.api.table import WIRING
from callsite.features.checks import catalogue
from callsite.operations.session import Session
from callsite.shells.web.server import Server

MARKUP = "<img src=x onerror=alert(1)>"
FILES = {
    "callsite.toml": '[index]\ncapture = ["io"]\n',
    ".gitignore": "secret.py\n",
    "secret.py": "key = 1\n",
    "shop/prices.py": f'''
        """{MARKUP}"""
        import os

        class Till:
            def total(self):
                return tax()

        def tax():
            rate = os.getenv("RATE")
            print(rate)
        ''',
    "shop/orders.py": """
        from shop.prices import Till, tax

        def checkout(till: Till):
            return "😀", till.total()

        def guess(thing):
            return thing.total()

        def main():
            return checkout(Till()), tax(1)
        """,
    f"shop/{MARKUP}.py": "from shop.prices import tax\ntax()\n",
    "receipt.html": "{{ till.total }}\n",
    "notes/Flat tax.md": f"---\ntype: decision\nstatus: accepted\naffects: tax\n---\n{MARKUP}\n",
}


@pytest.fixture(scope="module")
def served(make_tree):
    tree = make_tree().write(FILES).commit()
    tree.write({"shop/prices.py": tree.read("shop/prices.py").replace("return tax()", "return tax() or 0")})
    with Server(Session(str(tree.root), wiring=WIRING), 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, served):
    """No page may fault, open a dialog, or ask anything of another host."""
    faults = []
    with browser.new_context(base_url=served.url) as context:
        page = context.new_page()
        expect.set_options(timeout=20_000)
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(served.url) or faults.append(request.url))
        yield page
        assert page.locator("main img, aside img, #hits img").count() == 0
    assert faults == []


def get(server, path, method="GET", **headers):
    connection = http.client.HTTPConnection(*server.server_address)
    connection.request(method, path, headers=headers)
    response = connection.getresponse()
    return response.status, response.read()


def box(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_it_answers_only_its_own_page_and_only_reads(served):
    assert served.server_address[0] == "127.0.0.1"
    assert json.loads(get(served, "/api/callers?symbol=checkout")[1])["result"]["total"] == 1
    assert get(served, "/api/callers?symbol=checkout", Host="other.example")[0] == 403
    assert get(served, "/api/callers?symbol=checkout", **{"Sec-Fetch-Site": "cross-site"})[0] == 403
    assert get(served, "/api/callers?symbol=checkout", "POST")[0] == 501
    for path in ("/api/rename?symbol=tax&new_name=x", "/api/search?text=x&semantic=1", "/api/search?text=x&limit=y"):
        assert get(served, path)[0] == 400


@pytest.mark.parametrize(
    "path", ["/api/source?path=secret.py", "/api/source?path=../tree/shop/orders.py", "/../server.py"]
)
def test_it_serves_only_indexed_files(served, path):
    assert get(served, "/api/source?path=shop/orders.py")[0] == 200
    assert get(served, path)[0] in (400, 404)


def test_a_port_that_is_taken_is_a_clear_error(served, tree):
    assert "--port 0" in tree.run("ui", "--port", str(served.server_address[1])).err


def test_by_keyboard_from_a_search_to_the_site_of_an_edge(page):
    page.goto("/")
    expect(page.locator("main")).to_contain_text(MARKUP)
    page.keyboard.press("/")
    page.keyboard.type("Till.total")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Till.total")
    box(page, "checkout calls Till.total").press("Enter")
    expect(page.locator(".line.here mark")).to_have_text("total")
    expect(page.locator(".line.here .keyword")).to_have_text("return")
    page.reload()
    expect(page.locator(".evidence")).to_contain_text("shop/orders.py:4")


def test_a_box_opens_on_a_click_and_the_filter_adds_guesses(page):
    page.goto("/#/symbol?s=Till.total")
    expect(page.locator(".account")).to_contain_text("1 undecided site")
    expect(page.locator(".account")).to_contain_text("1 in text")
    expect(box(page, "main")).to_have_count(0)
    box(page, "checkout").click()
    expect(box(page, "main")).to_be_visible()
    expect(page.locator(".canvas .heuristic")).to_have_count(0)
    page.get_by_label("Confidence").select_option("fuzzy_name")
    expect(page.locator(".canvas .heuristic")).to_have_count(1)
    page.go_back()
    expect(box(page, "guess")).to_have_count(0)


@pytest.mark.parametrize(
    ("view", "texts"),
    [
        ("symbol?s=tax", [MARKUP, "Flat tax"]),
        ("symbol?s=nothing_at_all", ["nothing_at_all"]),
        ("clusters", ["1 cluster", "3 files"]),
        ("diff", ["1 change", "Till.total", "checkout"]),
        ("flow", ["ENV::RATE"]),
        ("flow?source=ENV::RATE&sink=STDOUT::", ["FOUND", "print(rate)"]),
        ("notes", ["Flat tax", "status: accepted"]),
        ("notes?note=Flat tax", [MARKUP, "affects"]),
        ("findings", ["call-does-not-fit", "shop/orders.py:10"]),
    ],
)
def test_every_view_has_an_address(page, view, texts):
    page.goto(f"/#/{view}")
    for text in texts:
        expect(page.locator("main")).to_contain_text(text)


def test_it_follows_the_system_into_the_dark_and_can_be_switched(page):
    page.emulate_media(color_scheme="dark")
    page.goto("/")
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 20, 26)")
    page.get_by_label("Switch between light and dark").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(247, 248, 250)")


def test_a_new_rule_shows_on_the_page(page, tmp_path, monkeypatch):
    folder = shutil.copytree(catalogue._FOLDER, tmp_path / "rules")
    (folder / "short-name.sql").write_text(
        "-- A name is short.\nSELECT path, 1 AS line, 1 AS column, name AS message FROM objects WHERE name = 'tax'"
    )
    monkeypatch.setattr(catalogue, "_FOLDER", str(folder))
    page.goto("/#/findings")
    expect(page.locator("main")).to_contain_text("A name is short.")
