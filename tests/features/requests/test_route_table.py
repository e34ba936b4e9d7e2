"""A path is matched against each way in which frameworks write their routes."""

import pytest

from callsite.graph.route_table import RouteTable
from callsite.schema.vocabulary import HOLE


def takes(route, path):
    return bool(RouteTable([(route, route)]).fits(path.replace("_", HOLE)))


@pytest.mark.parametrize(
    ("route", "taken", "left"),
    [
        ("/users/:id", "/users/7 /users/_ /users/7/", "/users /users/7/posts /_/7"),
        ("/users/:id?", "/users /users/7", "/users/7/8"),
        (r"/users/:id(\d+)", "/users/7 /users/_", "/users/me"),
        ("/users{/:id}", "/users /users/7", "/users7"),
        ("/users/{id}", "/users/7", "/users"),
        ("/users/{id?}", "/users /users/7", "/users/7/8"),
        ("/users/{id:int}", "/users/7", "/users/me /users"),
        ("/users/{id:[0-9]{2}}", "/users/42", "/users/4"),
        ("/users/<int:id>/", "/users/7/ /users/7", "/users/me/"),
        ("/users/<name>.json", "/users/ann.json /users/_.json", "/users/ann.xml /users/_ /users/_.xml"),
        ("/users/$id", "/users/7", "/users"),
        ("/users/[id]", "/users/7", "/users"),
        ("/files/<path:name>", "/files/a /files/a/b", "/files"),
        ("/files/*rest", "/files/a/b", "/other/a"),
        ("/files/{rest...}", "/files/a/b", "/other/a"),
        ("/files/[...slug]", "/files/a/b", "/other/a"),
        ("/files/**", "/files/a/b", "/other/a"),
        ("/{$}", "/", "/a"),
        (r"/users/(?P<pk>[^/.]+)/posts/?", "/users/7/posts /users/_/posts/", "/users/a.b/posts"),
        (r"/users/(?P<pk>[^/.]+)\.(?P<format>[a-z0-9]+)/?", "/users/7.json /users/_._", "/users/7 /users/_"),
        (r"/blog/(?:page-(?P<number>\d+)/)?", "/blog/ /blog/page-2/", "/blog/2/"),
        (r"/(add|edit)/(\d{4})", "/add/2020 /edit/_", "/drop/2020 /add/20"),
        (r"/robots\.txt", "/robots.txt", "/robotsatxt"),
        ("/v1/{name=users/*}:ban", "/v1/users/7:ban", "/v1/users/7 /v1/teams/7:ban"),
        ("/api/v1/users", "_/users _/v1/users _/api/v1/users", "/users _/api/users"),
    ],
)
def test_a_route_takes_the_paths_that_its_framework_gives_it(route, taken, left):
    assert [path for path in taken.split() if not takes(route, path)] == []
    assert [path for path in left.split() if takes(route, path)] == []


@pytest.mark.parametrize("route", ["/a/(", "/a/{b", "/a/\\", "/a/(?P<b>[)+", "/a/((b+)+)+c", "/a/" + "(b)?" * 200])
def test_a_malformed_or_costly_route_leaves_the_others_alone(route):
    table = RouteTable([(route, "odd"), ("/a/" + "b" * 60, "plain")])
    assert "plain" in [fit.route for fit in table.fits("/a/" + "b" * 60)]


@pytest.mark.parametrize(
    ("path", "reached"),
    [
        ("_", "/ /api/teams /api/users /api/users/:id /login"),
        ("/api/_", "/api/teams /api/users /api/users/:id"),
        ("/api/u_", "/api/users /api/users/:id"),
        ("_/users/7", "/api/users/:id"),
        ("/other/_", ""),
    ],
)
def test_a_hole_may_be_any_text_for_the_routes_that_an_undecided_path_may_reach(path, reached):
    routes = ["/", "/api/teams", "/api/users", "/api/users/:id", "/login"]
    assert sorted(RouteTable(zip(routes, routes, strict=True)).possible(path.replace("_", HOLE))) == reached.split()
