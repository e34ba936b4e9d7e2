"""A write concerns the files that read what it writes to, and no others."""

import pytest

PROJECT = {
    "channels.py": "class Email:\n    def send(self): ...\nclass Sms:\n    def send(self): ...\n",
    "store.py": "from channels import Email\nbackend = Email()\ndef fetch(): ...\n",
    "reader.py": "import store\nstore.backend.send()\n",
    "caller.py": "import store\nstore.fetch()\n",
    "bystander.py": "from channels import Email\nEmail().send()\n",
    "writer.py": "import store\nfrom channels import Sms\ndef configure():\n    pass\n",
}


@pytest.mark.parametrize(
    ("statement", "concerned"),
    [
        ("store.backend = Sms()", ["reader.py"]),
        ("store.fetch = configure", ["caller.py"]),
        ("setattr(store, input(), Sms())", ["caller.py", "reader.py"]),
        ("store.backend = None", []),
        ("print(store.backend)", []),
    ],
)
def test_a_write_that_comes_or_goes_resolves_its_readers(tree, statement, concerned):
    tree.write(PROJECT).index.update()
    for text in (PROJECT["writer.py"].replace("pass", statement), PROJECT["writer.py"]):
        report = tree.write({"writer.py": text.encode()}).index.update()
        assert report.resolved == [*concerned, "writer.py"]
        tree.assert_converged()


def test_an_edit_beside_a_write_resolves_one_file(tree):
    writer = PROJECT["writer.py"].replace("pass", "store.backend = Sms()")
    tree.write(PROJECT | {"writer.py": writer}).index.update()
    edited = writer.replace("    store.", "    print(Sms())\n    store.")
    assert tree.write({"writer.py": edited}).index.update().resolved == ["writer.py"]
    tree.assert_converged()


def test_a_new_method_concerns_only_the_proxies_that_are_asked_for_it(tree):
    tree.write(PROJECT | {"view.py": "from bottle import request\nrequest.close()\n"}).index.update()
    report = tree.write({"channels.py": PROJECT["channels.py"] + "    def close(self): ...\n"}).index.update()
    assert report.resolved == ["channels.py", "view.py"]
    tree.assert_converged()
