"""`callsite sql`: one statement that reads the documented views, within limits."""

import pytest

FOR_EVER = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) "


@pytest.fixture(scope="module")
def small(make_tree):
    return make_tree().write({"a.py": "def f(x):\n    x.g('text')\n\ndef g():\n    f(1)\n    f(2)\n"})


def test_a_statement_gives_columns_and_rows(small):
    statement = "SELECT source, target, count(*) AS n FROM edges WHERE relation_kind = 'calls' GROUP BY 1, 2;"
    assert small.json("sql", statement) == {
        "columns": ["source", "target", "n"],
        "rows": [["g", "f", 2]],
        "truncated": False,
    }
    assert small.run("sql", "SELECT NULL AS a, 'x' || char(10, 27) AS b, 9e999 AS c, x'ff' AS d").out == (
        "a     b        c    d\nNULL  x\\n\\x1b  inf  ff\n"
    )


def test_every_listed_view_and_column_can_be_read(small):
    for view, _, columns in small.json("sql")["rows"]:
        quoted = ", ".join(f'"{column}"' for column in columns.split(", "))
        assert small.json("sql", f"WITH v AS (SELECT {quoted} FROM {view}) SELECT * FROM v")["rows"]
        assert small.json("sql", f"SELECT count(*) FROM {view}")["rows"][0][0] > 0


def test_rows_are_capped_and_the_cut_is_stated(small):
    assert (
        small.run("sql", FOR_EVER + "SELECT n FROM r", "--limit", "2").out
        == "n\n1\n2\nCut at 2 rows (--limit raises it)\n"
    )


@pytest.mark.parametrize(
    ("statement", "code", "cause"),
    [
        ("DELETE FROM code_object", "invalid_argument", "only reads"),
        ("WITH a AS (SELECT 1) UPDATE source_file SET path = ''", "invalid_argument", "only reads"),
        ("ATTACH ':memory:' AS other", "invalid_argument", "only reads"),
        ("PRAGMA query_only = OFF", "invalid_argument", "only reads"),
        ("COMMIT", "invalid_argument", "only reads"),
        ("SELECT 1; SELECT 2", "invalid_argument", "one statement"),
        ("SELECT name FROM code_object", "invalid_argument", "internal"),
        ("SELECT nothing_such FROM objects", "invalid_argument", "lists the views"),
        ("/* only this */", "invalid_argument", "no query"),
        ("SELECT '\udcff'", "invalid_argument", "failed"),
        ("SELECT CAST(x'ff' AS TEXT)", "invalid_argument", "decode"),
        ("SELECT zeroblob(1e9)", "limit_exceeded", "bytes"),
        (FOR_EVER + "SELECT count(*) FROM r", "limit_exceeded", "0.05 s"),
    ],
)
def test_what_is_no_bounded_read_is_refused_and_harms_nothing(small, statement, code, cause):
    error = small.json("sql", statement, "--seconds", "0.05")["error"]
    assert error["code"] == code and cause in error["message"]
    assert small.json("callers", "f")["total"] == 2
