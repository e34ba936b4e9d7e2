"""One small project that the tests of queries share, with a namesake or a decoy for everything that is asked about."""

import pytest

SHOP = {
    "shop/__init__.py": '''
        """A shop."""
        from ._store import *
        from .prices import total as grand_total
        ''',
    "shop/_store.py": '''
        """Where goods are kept."""
        import os
        import textwrap


        class Store:
            """Keeps goods. It can be subclassed."""

            def __init__(self, name):
                self.name = name

            def save(self, item):
                return self.check(item)

            def check(self, item):
                return item

            @property
            def size(self):
                return count_goods()

            @size.setter
            def size(self, value):
                pass


        class DiskStore(Store):
            def save(self, item):
                write_out(item)
                return super().save(item)


        class FastDiskStore(DiskStore):
            def save(self, item):
                return item


        class MemoryStore(Store):
            def __init__(self):
                super().__init__("memory")

            def drain(self):
                return self.save(None)


        class Wrapper(textwrap.TextWrapper):
            def _split(self, text):
                return [text]


        def count_goods():
            return 0


        def write_out(item):
            return os.getenv("SHOP_FOLDER"), item
        ''',
    "shop/prices.py": '''
        """What things cost."""
        from typing import overload


        @overload
        def total(prices: list) -> int: ...
        @overload
        def total(prices: tuple) -> float: ...
        def total(prices):
            """Adds up the prices, with sales tax."""
            return sum(map(lambda price: withTax(price), prices))


        def withTax(price):
            return price


        class Receipt:
            def save(self):
                return "could not reach the printer"

            def visit_line(self):
                pass

            def visit(self, kind):
                return getattr(self, f"visit_{kind}")()


        def _forgotten():
            return _only_for_the_forgotten()


        def _only_for_the_forgotten():
            return _forgotten()
        ''',
    "app.py": """
        import shop
        from shop.prices import Receipt


        def checkout(store: shop.Store, receipt: Receipt):
            store.save(1)
            receipt.save()
            return shop.grand_total([store.size])


        def main():
            checkout(shop.DiskStore("disk"), Receipt())
            return shop.MemoryStore()
        """,
    "shop/plugins.py": """
        def keep(anything):
            anything.save(2)
        """,
    "tools/backup.py": """
        def back_up(anything):
            anything.save(3)
        """,
    "tests/test_shop.py": """
        from shop import DiskStore


        def test_saving():
            DiskStore("test").save(4)
        """,
    "deploy.sh": "echo start\npython -c 'import app; app.checkout()'\n",
    "README.md": "# Shop\n\nNothing here.\n\nOrders are\nshipped by pigeon.\n",
    "settings.toml": "[printer]\nretry_limit = 3\n",
}


@pytest.fixture(scope="session")
def shop(make_tree):
    """No test changes it."""
    return make_tree().write(SHOP)
