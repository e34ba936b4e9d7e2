"""Which tests are chosen in a web application, in which order, and why."""

import sys

FLASK = {
    "web/__init__.py": "",
    "web/app.py": """
        from functools import wraps

        from flask import Flask, redirect, url_for

        app = Flask(__name__)

        def audit(): ...
        def label(): ...
        def stock(): ...

        def guarded(name):
            label()
            def decorate(view):
                @wraps(view)
                def wrapper():
                    audit()
                    return view()
                return wrapper
            return decorate

        @app.before_request
        def hook(): ...

        @app.get("/old")
        def old():
            return redirect(url_for("new"))

        @app.get("/new")
        def new():
            return stock()

        @app.get("/admin")
        @guarded("admin")
        def admin(): ...

        @app.get("/mail")
        def mail():
            return url_for("confirm")

        @app.get("/confirm")
        def confirm(): ...
        """,
    "tests/test_web.py": """
        import os

        import webtest

        from web.app import app, stock

        class TestPages:
            def test_old(self):
                app.test_client().get("/old")

            def test_followed(self):
                app.test_client().get("/old", follow_redirects=True)

            def test_new(self):
                app.test_client().get("/new")

            def test_admin(self):
                app.test_client().get("/admin")

        def test_link():
            client = app.test_client()
            client.get(client.get("/mail").text)

        def test_stock():
            stock()

        def test_other_client():
            webtest.TestApp(app).visit_all()

        def test_any_url():
            app.test_client().get(os.environ["URL"])
        """,
}
EVERY_ROUTE = {"test_other_client", "test_any_url"}

DJANGO = {
    "manage.py": "import os\nos.environ.setdefault('DJANGO_SETTINGS_MODULE', 'shop.settings')\n",
    "shop/__init__.py": "",
    "shop/settings.py": """
        ROOT_URLCONF = "shop.urls"
        INSTALLED_APPS = ["shop"]
        MIDDLEWARE = [
            "shop.middleware.timing",
        ]
        """,
    "shop/middleware.py": "def timing(get_response): ...\n",
    "shop/apps.py": """
        from django.apps import AppConfig

        class Shop(AppConfig):
            def ready(self):
                from shop import receivers
        """,
    "shop/signals.py": "from django.dispatch import Signal\n\npaid = Signal()\n",
    "shop/receivers.py": """
        from django.core.signals import request_started
        from django.dispatch import receiver

        from shop.signals import paid

        @receiver(paid)
        def thank(**kwargs): ...

        @receiver(request_started)
        def count(**kwargs): ...
        """,
    "shop/views.py": """
        from django import forms
        from django.views.generic import FormView

        from shop.signals import paid

        class Payment(forms.Form):
            def clean(self): ...

        class Pay(FormView):
            form_class = Payment

            def form_valid(self, form):
                paid.send(self)

        pay = Pay.as_view()

        def home(request): ...
        """,
    "shop/urls.py": """
        from django.urls import path

        from shop import views

        urlpatterns = [
            path("pay/", views.pay),
            path("home/", views.home),
        ]
        """,
    "shop/management/commands/prune.py": """
        from django.core.management.base import BaseCommand

        class Command(BaseCommand):
            def handle(self):
                self.sweep()

            def sweep(self): ...
        """,
    "shop/test_shop.py": """
        from django.core.management import call_command
        from django.test import LiveServerTestCase, TestCase

        class ShopTests(TestCase):
            def test_pay(self):
                self.client.post("/pay/")

            def test_home(self):
                self.client.get("/home/")

            def test_prune(self):
                call_command("prune")

        class Live(LiveServerTestCase):
            def test_live(self): ...
        """,
}

PLUGINS = {
    "kit/__init__.py": """
        from importlib import import_module

        def load(name):
            return import_module(f"kit.plugins.{name}").PLUGIN()
        """,
    "kit/plugins/__init__.py": "",
    "kit/plugins/red.py": "class Red:\n    id = 'red'\n    def paint(self): ...\n\nPLUGIN = Red\n",
    "kit/plugins/plain.py": "class Plain:\n    def paint(self): ...\n\nPLUGIN = Plain\n",
    "test_kit.py": """
        from kit import load

        def test_red():
            load("red").paint()

        def test_plain():
            load("plain").paint()

        def test_apart(): ...
        """,
}


def ranked(tree, symbol, *flags):
    tests = tree.json("impact", symbol, "--tests", *flags)["tests"]["ranked"]
    return [(test["name"] or test["path"]).rpartition(".")[2] for test in tests]


def test_a_handler_is_reached_by_the_tests_that_request_it_and_not_by_those_that_load_it(tree):
    tree.write(FLASK)
    assert ranked(tree, "stock")[:3] == ["test_stock", "test_new", "test_followed"]
    assert set(ranked(tree, "stock")[3:]) == EVERY_ROUTE
    assert set(ranked(tree, "audit")) == {"test_admin", *EVERY_ROUTE}
    assert set(ranked(tree, "confirm")) == {"test_link", *EVERY_ROUTE}
    assert "test_old" in ranked(tree, "stock", "--wide")
    assert len(ranked(tree, "label")) == 8, "a decorator runs on import"
    assert len(ranked(tree, "hook")) == 7
    assert "test_stock" not in ranked(tree, "hook")

    text = tree.run("impact", "stock", "--why", "TestPages::test_followed").out
    assert text.splitlines()[-6:] == [
        "tests/test_web.py::TestPages.test_followed is chosen",
        "  requests route:GET /old  tests/test_web.py:12",
        "  is handled by old  web/app.py:24",
        "  redirects to route:GET /new  web/app.py:26",
        "  is handled by new  web/app.py:28",
        "  calls stock  web/app.py:30",
    ]
    assert "is not chosen" in tree.run("impact", "stock", "--why", "test_admin").out
    assert "test_nothing" in tree.run("impact", "stock", "--why", "test_nothing").err


def test_views_middleware_commands_and_receivers_are_reached_by_what_asks_for_them(tree):
    tree.write(DJANGO)
    assert ranked(tree, "Payment.clean") == ["test_pay", "test_live"]
    assert ranked(tree, "thank") == ["test_pay", "test_live"]
    assert ranked(tree, "shop/views.py#home") == ["test_home", "test_live"]
    assert set(ranked(tree, "timing")) == {"test_pay", "test_home", "test_live"}
    assert ranked(tree, "sweep") == ["test_prune"]
    assert len(ranked(tree, "count")) == 4, "the framework loads it, and may send its signal at any time"


def test_a_plug_in_that_declares_its_name_counts_for_the_tests_that_ask_for_it(tree):
    tree.write(PLUGINS)
    assert ranked(tree, "Red.paint") == ["test_red"]
    assert set(ranked(tree, "Plain.paint")) == {"test_red", "test_plain"}


def test_a_test_in_another_language_is_reached_through_its_request(tree):
    api = "from fastapi import FastAPI\napp = FastAPI()\n@app.get('/a')\ndef a(): ...\n@app.get('/b')\ndef b(): ...\n"
    spec = "import {{ test }} from 'node:test'\ntest('it', () => fetch('http://localhost:8000/{}'))\n"
    tree.write({"api.py": api, "web/a.test.js": spec.format("a"), "web/b.test.js": spec.format("b")})
    assert [file["path"] for file in tree.json("impact", "api.py#a", "--tests")["tests"]["files"]] == ["web/a.test.js"]


def test_the_nearest_twenty_of_many_get_a_command_and_a_recorded_run_only_reorders_them(tree):
    tests = [f"def test_{name}():\n    far()\n" for name in range(40)] + ["def test_near():\n    near()\n"]
    tree.write(
        {
            "lib.py": "def near(): ...\ndef far():\n    near()\n",
            "test_lib.py": "from lib import far, near\n" + "".join(tests),
            "script.py": "import test_lib\ntest_lib.test_39()\n",
        }
    )
    before = tree.json("impact", "near", "--tests")["tests"]
    assert (before["selected"], before["first"], before["ranked"][0]["name"]) == (41, 20, "test_near")
    assert sum("::" in argument for argument in before["first_commands"][0]["arguments"]) == 20
    assert tree.run("record", "--", sys.executable, str(tree.root / "script.py")).status == 0
    after = ranked(tree, "near")
    assert (after[:2], len(after)) == (["test_39", "test_near"], 41)


def test_a_service_counts_for_the_tests_that_start_a_container(tree):
    main, test = "src/main/java/app/{}.java".format, "src/test/java/app/{}Test.java".format
    tree.write(
        {
            main("Clock"): "package app;\n@org.springframework.stereotype.Service\nclass Clock {\n  Clock() {}\n}\n",
            test("Wiring"): "package app;\n@SpringBootTest\nclass WiringTest {\n  @Test void starts() {}\n}\n",
            test("Plain"): "package app;\nclass PlainTest {\n  @Test void works() {}\n}\n",
        }
    )
    files = tree.json("impact", "Clock.Clock", "--tests")["tests"]["files"]
    assert [file["path"] for file in files] == [test("Wiring")]
