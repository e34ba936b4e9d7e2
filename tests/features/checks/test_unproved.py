"""A rule stays silent where the code may work. Each case keeps a real fault too, on a line that ends in `FOUND`."""

import pytest

CASES = {
    "monkeypatching": {
        "lib.py": """
            class Mailer:
                def __init__(self): ...
            class Store:
                def save(self): ...
            class Cache:
                def clear(self): ...
            def send(): ...
            def fetch(): ...
            def plain(): ...
        """,
        "app.py": """
            from unittest import mock
            import lib
            from lib import Cache, Mailer, Store
            def loosen(cls):
                cls.save = lambda self, *given: None
            def use(names, monkeypatch):
                Mailer.__init__ = lambda self, host: None
                loosen(Store)
                for name in names:
                    setattr(Cache, name, lambda *given: None)
                monkeypatch.setattr(lib, "fetch", lambda url: None)
                with mock.patch("lib.send"):
                    lib.send(1), lib.fetch(1), Mailer("host"), Store().save(1), Cache().clear(1)
                lib.plain(1)  # FOUND
        """,
    },
    "defaults": {
        "app.py": """
            def first(a): ...
            def second(*, a): ...
            def plain(a): ...
            class Point:
                def __init__(self, x): ...
            first.__defaults__ = (1,)
            second.__kwdefaults__ = {"a": 1}
            Point.__init__.__defaults__ = (0,)
            first(), second(), Point()
            plain()  # FOUND
        """,
    },
    "subclass-hook": {
        "app.py": """
            from dataclasses import dataclass
            from elsewhere import inject
            class Base:
                def __init_subclass__(cls):
                    inject(cls)
            class Job(Base):
                def __init__(self, database): ...
                def run(self, log): ...
            @inject
            class Task:
                def run(self, log): ...
            @dataclass
            class Plain:
                def run(self, log): ...
            Job().run(), Task().run()
            Plain().run()  # FOUND
        """,
    },
    "lombok": {
        "User.java": """
            import lombok.Getter;
            class User {
                @Getter private String name;
                String getName(int length) { return getName(); }
                void put(int a) { put(); } // FOUND
            }
        """,
    },
    "conditional-and-variadic-parameters": {
        "lib.rs": """
            extern "C" { fn printf(format: *const u8, ...) -> i32; }
            fn open(#[cfg(unix)] mode: u32, path: u32) {}
            fn plain(a: u32) {}
            fn main() {
                unsafe { printf(0 as *const u8, 1, 2) };
                open(1);
                plain(#[cfg(unix)] 1, #[cfg(windows)] 2);
                plain(); // FOUND
            }
        """,
    },
    "any": {
        "lib.ts": """
            export class Box { put(a: number) {} inner() { return new Box(); } }
            export const shared: any = new Box();
            export const log: any = (a: number) => {};
        """,
        "app.ts": """
            import { Box, log, shared } from "./lib";
            function use() {
                const box: any = new Box();
                const inner = box.inner();
                box.put();
                inner.put();
                shared.put();
                log();
                new Box().put(); // FOUND
            }
        """,
    },
    "augmentation": {
        "lib.ts": "export const there = 1;",
        "more.d.ts": """
            export {};
            declare module "./lib" {
                export function added(): void;
                interface Shape { size: number }
            }
        """,
        "app.ts": """
            import { added, Shape } from "./lib";
            import { gone } from "./lib"; // FOUND
        """,
    },
    "guarded-require": {
        "app.js": """
            let a; try { a = require("./a"); } catch {}
            const b = process.env.B ? require("./b") : null;
            const c = process.env.C && require("./c");
            const d = process.env.D
              ? null
              : require("./d");
            function e() { if (process.env.E) return require("./e"); }
            import("./f").catch(() => {});
            const g = require("./g"); // FOUND
            const h = require("./h") || {}; // FOUND
        """,
    },
}


@pytest.mark.parametrize("case", CASES)
def test_only_the_proved_fault_is_found(tree, case):
    tree.write(CASES[case])
    marked = [
        (path, number)
        for path in sorted(CASES[case])
        for number, line in enumerate(tree.read(path).split("\n"), 1)
        if line.endswith("FOUND")
    ]
    assert [(found["path"], found["line"]) for found in tree.json("check")["findings"]] == marked
