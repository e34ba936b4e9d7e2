"""What `status` says of a package that is there, but behind a path that is never followed."""

import os

import pytest

SITE = ".venv/lib/python3.12/site-packages"
EDITABLE = '{"url": "file:///somewhere", "dir_info": {"editable": true}}'


def reasons(tree):
    answer = tree.json("status")
    missing = {each["package"]: "not installed" for each in answer["notInstalled"]}
    return missing | {each["package"]: each["reason"] for each in answer["notFollowed"]}


@pytest.mark.parametrize(
    "traces",
    [
        {"acme_wire-1.0.dist-info/direct_url.json": EDITABLE, "acme_wire-1.0.dist-info/top_level.txt": "wire\n"},
        {"Wire-1.0.dist-info/direct_url.json": EDITABLE, "_wire.pth": "/somewhere"},
        {"wire-1.0.dist-info/direct_url.json": EDITABLE, "wire.pth": "/somewhere"},
        {"wire.egg-link": "/somewhere"},
    ],
)
def test_an_editable_install_is_not_called_missing(tree, traces):
    others = {"tea-1.dist-info/direct_url.json": '{"dir_info": {}}', "bad-1.dist-info/direct_url.json": "[1"}
    tree.write({f"{SITE}/{path}": text for path, text in (traces | others).items()})
    tree.write({".venv/pyvenv.cfg": "", "app.py": "import wire, tea, bad\n"})
    assert reasons(tree) == {"wire": "editable", "tea": "not installed", "bad": "not installed"}
    assert "wire (editable install)" in tree.run("status").out


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_a_linked_package_is_named_as_one(tree, tmp_path):
    tree.write({"app.ts": "import '@acme/ui'; import 'plain';", "node_modules/plain/index.js": ""})
    (tree.root / "node_modules/@acme").mkdir()
    (tree.root / "node_modules/@acme/ui").symlink_to(tmp_path)
    assert reasons(tree) == {"@acme/ui": "link"}


def test_a_package_of_the_project_is_not_called_missing(tree):
    tree.write(
        {
            "ui/package.json": '{"name": "ui"}',
            "ui/index.ts": "export const size = 1;",
            "site/package.json": '{"dependencies": {"ui": "^1", "absent": "^1"}}',
            "site/page.ts": "import { size } from 'ui'; import 'absent';",
        }
    )
    assert reasons(tree) == {"ui": "project", "absent": "not installed"}
