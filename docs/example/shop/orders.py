"""Prices and orders."""

from shop.stores import Store


class Receipt:
    def save(self, path: str) -> None:
        print("receipt saved as", path)


def total(prices: list[float]) -> float:
    """Adds up the prices, with sales tax."""
    return round(sum(prices) * 1.2, 2)


def checkout(store: Store, prices: list[float]) -> None:
    store.save({"total": total(prices)})
    Receipt().save("receipt.txt")


def replay(plugin, orders):
    for order in orders:
        plugin.save(order)
