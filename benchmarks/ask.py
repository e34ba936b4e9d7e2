"""How many of the questions in `questions.toml` get the right operation and symbol from `ask`."""

from __future__ import annotations

import argparse
import tomllib
from pathlib import Path
from typing import Any

from corpora import repository

from callsite import Graph, Refusal


def is_right(asked: Any, expected: dict[str, Any]) -> bool:
    names = [one["qualifiedName"] for one in asked["subjects"]] or ["."]
    return (
        asked["operation"] in expected["operations"]
        and names[0] in expected["subjects"]
        and names[-1] in expected.get("ends", names)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--semantic", action="store_true")
    parser.add_argument("--questions", type=Path, default=Path(__file__).with_name("questions.toml"))
    arguments = parser.parse_args()
    outcomes = []
    for corpus, questions in tomllib.loads(arguments.questions.read_text("utf-8")).items():
        with repository(corpus) as root:
            for expected in questions:
                try:
                    asked = Graph(root).ask(expected["question"], semantic=arguments.semantic)
                    outcome, said = is_right(asked, expected), asked["command"]
                except Refusal as refusal:
                    outcome, said = False, refusal.message
                outcomes.append(outcome)
                print("right" if outcome else "WRONG", expected["question"], "->", said, flush=True)
    print(f"{sum(outcomes)} of {len(outcomes)}")


if __name__ == "__main__":
    main()
