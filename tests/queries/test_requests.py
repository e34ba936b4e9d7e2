"""What the queries make of requests: a front end, a test and a server, joined by their URLs."""

import pytest

API = """
    from fastapi import FastAPI

    app = FastAPI()


    class Tide:
        def height(self):
            return 1


    def load(tide: Tide):
        return tide.height()


    def chart():
        return load(Tide())


    @app.get("/tides")
    def tides():
        return chart()


    @app.get("/winds")
    def winds():
        return 2
    """
WEB = """
    export function getTides() {
      return fetch("/tides")
    }
    export function useTides() {
      return getTides()
    }
    export function Chart() {
      return <button onClick={() => useTides()} />
    }
    export function Page() {
      return <Chart />
    }
    export function getWinds() {
      return fetch("/winds")
    }
    export function proxy() {
      return fetch(location.hash)
    }
    export const documented = "/tides"
    export function useWinds() {
      return useQuery({ queryFn: () => getWinds() })
    }
    export function useTools() {
      return { blow: () => getWinds(), rest: () => 0 }
    }
    export function Flag() {
      return useWinds()
    }
    export function Fan() {
      return useTools().blow()
    }
    export function Bench() {
      return useTools().rest()
    }
    """
TEST = """
    from fastapi.testclient import TestClient
    from api import app

    def test_tides():
        TestClient(app).get("/tides")
    """


@pytest.fixture(scope="module")
def harbour(make_tree):
    return make_tree().write({"api.py": API, "web/chart.tsx": WEB, "test_api.py": TEST})


def places(rows):
    return [f"{row['path']}:{row['line']}" for row in rows]


def depths(answer):
    return {row["qualifiedName"]: row["depth"] for row in answer["results"]}


def test_the_callers_of_a_route_account_for_every_request(harbour):
    answer = harbour.json("callers", "route:GET /tides")
    assert places(answer["results"]) == ["web/chart.tsx:2", "test_api.py:5"]
    assert [(row["manner"], row["request"]) for row in answer["results"]] == [
        ("sent", "GET /tides"),
        ("in_process", "GET /tides"),
    ]
    assert (places(answer["undecided"]), places(answer["text"])) == (["web/chart.tsx:17"], ["web/chart.tsx:19"])
    last = harbour.run("callers", "route:GET /tides", "--no-tests").out.splitlines()[-1]
    assert last == "5 URLs in the project = 1 here + 1 undecided + 1 in text + 1 in tests + 1 that lead elsewhere"


def test_a_handler_tells_of_the_requests_of_its_route(harbour):
    assert places(harbour.json("callers", "tides")["requested"]["results"]) == ["web/chart.tsx:2", "test_api.py:5"]
    for command in ("callers", "show"):
        assert "2 requests of route:GET /tides, besides 1 undecided" in harbour.run(command, "tides").out
    assert harbour.json("callers", "load")["requested"] is None


def test_impact_counts_its_steps_anew_past_a_request(harbour):
    answer = harbour.json("impact", "Tide.height", "--no-tests")
    assert list(depths(answer)) == ["load", "chart", "tides", "GET /tides", "getTides", "useTides", "Chart"]
    assert (answer["deeper"], answer["skipped_low_confidence"]) == (1, 1)
    assert list(depths(harbour.json("impact", "Tide.height", "--depth", "2"))) == ["load", "chart"]


def test_an_undecided_request_is_listed_for_a_handler_and_followed_as_a_guess(harbour):
    assert places(harbour.json("impact", "winds")["undecided"]) == ["web/chart.tsx:17"]
    guessed = harbour.json("impact", "winds", "--confidence", "fuzzy_name")
    assert {row["qualifiedName"]: row["site"]["resolution"] for row in guessed["results"] if row["depth"] == 2} == {
        "getWinds": "exact",
        "proxy": "heuristic",
    }


def test_trace_and_path_go_from_a_button_to_the_query(harbour):
    traced = depths(harbour.json("trace", "Page"))
    assert "Tide.height" in traced
    assert "winds" not in traced
    [chain] = harbour.json("path", "Chart", "Tide.height")["results"]
    assert [row["qualifiedName"] for row in chain][1:5] == ["getTides", "GET /tides", "tides", "chart"]
    assert harbour.json("path", "Chart", "winds")["results"] == []


def test_a_function_that_is_a_librarys_option_belongs_to_the_function_that_gives_it(harbour):
    reached = depths(harbour.json("impact", "winds"))
    assert {"useWinds", "Flag", "Fan"} <= reached.keys()
    assert "Bench" not in reached
    assert harbour.json("path", "Flag", "winds")["total"] == 1


def test_the_list_that_registers_a_handler_is_not_among_its_dependents(tree):
    urls = 'from django.urls import path\nfrom views import home\nurlpatterns = [path("", home)]\n'
    tree.write({"urls.py": urls, "views.py": "def home(request): ...\n"})
    assert [row["kind"] for row in tree.json("impact", "home")["results"]] == ["route"]


def test_callees_and_diagrams_show_requests(harbour):
    assert ":2  route:GET /tides  api.py:19" in harbour.run("callees", "getTides").out
    assert [row["reason"] for row in harbour.json("callees", "proxy")["undecided"]] == ["the URL is not known"]
    for subject in ("route:GET /tides", "tides"):
        assert harbour.run("callers", subject, "--format", "mermaid").out.count("requests") == 2
