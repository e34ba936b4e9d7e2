"""Where orders are kept."""

import json
import os


class Store:
    """Keeps orders."""

    def save(self, order: dict) -> None:
        raise NotImplementedError


class MemoryStore(Store):
    def __init__(self) -> None:
        self.orders: list[dict] = []

    def save(self, order: dict) -> None:
        self.orders.append(order)


class FileStore(Store):
    def save(self, order: dict) -> None:
        with open(os.environ["SHOP_ORDERS"], "a") as file:
            file.write(encode(order))


def encode(order: dict) -> str:
    return json.dumps(order) + "\n"


def _decode(line: str) -> dict:
    return json.loads(line)
