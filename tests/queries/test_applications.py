"""What `overview` leads with for an application."""


def write_routes(tree, paths):
    routes = "".join(f'@app.get("{path}")\ndef view_{number}(): ...\n' for number, path in enumerate(paths))
    tree.write({"app.py": f"from flask import Flask\napp = Flask(__name__)\n{routes}"})


def test_a_few_routes_are_listed_before_the_map(tree):
    write_routes(tree, ["/a", "/b"])
    assert tree.run("overview").out.splitlines()[1] == "2 routes: route:GET /a, route:GET /b"


def test_many_routes_are_counted_by_prefix(tree):
    paths = [f"/api/v1/{noun}/{number}" for noun, count in (("pens", 40), ("inks", 20)) for number in range(count)]
    write_routes(tree, [*paths, "/health"])
    groups = {group["name"]: group["count"] for group in tree.json("overview")["route_groups"]}
    assert groups == {"/api/v1/pens/": 40, "/api/v1/inks/": 20, "/": 1}
    assert "61 routes, by prefix" in tree.run("overview").out
