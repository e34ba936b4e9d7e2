"""Templates that are broken, hostile or edited."""

import pytest

THINGS = "class Cart:\n    def total(self): ...\n\n\nclass Bag:\n    def total(self): ...\n"
VIEWS = """from django.shortcuts import render
from things import Bag, Cart


def show(request):
    return render(request, "cart.html", {"cart": %s()})
"""
TARGETS = """SELECT r.line, r.column, o.qualified_name, r.resolution
             FROM relations r JOIN objects o ON o.id = r.out_id
             WHERE r.path = 'templates/cart.html' AND r.name = 'total' ORDER BY r.line"""


def write(tree, template, given="Cart"):
    tree.write({"things.py": THINGS, "views.py": VIEWS % given, "templates/cart.html": template})


@pytest.mark.parametrize(
    "broken",
    [
        "{{ }}{% %}{{ a. }}{{ a| }}{{ ( }}{% for %}{% set %}{% macro %}{% from %}{% include %}{% endfor %}{% end %}",
        "{{ " + "(" * 2000 + " }}",
        "{{ a" + ".b" * 2000 + " }}",
        "{% if a %}{% with b=a.b %}" * 2000,
        "{% set a = 'x' %}" + "{% set a = a ~ a %}" * 200,
        '{% extends "cart.html" %}{% include "cart.html" with a=a.b %}{{ a.c }}',
        "{% macro m(a) %}{{ m(a.b) }}{{ a.c }}{% endmacro %}",
        "{#" * 5000,
    ],
    ids=["empty", "parentheses", "members", "unclosed", "doubling", "circle", "recursion", "comments"],
)
def test_a_broken_tag_costs_no_other_its_site(tree, broken):
    write(tree, f"{broken}\n{{{{ cart.total }}}}\n")
    assert tree.rows(TARGETS) == [(2, 9, "Cart.total", "exact")]
    assert tree.rows("SELECT path FROM files WHERE unread IS NOT NULL") == []


def test_a_byte_order_mark_and_line_ends_move_no_site(tree):
    write(tree, "\ufeffé\r\né {{ cart.total }}\r\n")
    assert tree.rows(TARGETS) == [(2, 11, "Cart.total", "exact")]


def test_a_template_follows_an_edit_in_its_view(tree):
    write(tree, "{{ cart.total }}")
    assert tree.rows(TARGETS) == [(1, 9, "Cart.total", "exact")]
    tree.write({"views.py": VIEWS % "Bag"})
    assert tree.rows(TARGETS) == [(1, 9, "Bag.total", "exact")]
    tree.write({"views.py": ""})
    assert tree.rows(TARGETS) == []
    tree.assert_converged()


def test_a_project_that_renders_nothing_has_no_sites_in_its_pages(tree):
    tree.write({"things.py": THINGS, "templates/cart.html": "{{ cart.total }}"})
    assert tree.rows("SELECT name FROM open_sites WHERE path = 'templates/cart.html'") == []
