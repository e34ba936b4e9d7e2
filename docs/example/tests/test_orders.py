from shop.orders import checkout, total
from shop.stores import FileStore, MemoryStore


def test_total():
    assert total([10]) == 12


def test_checkout_in_memory():
    store = MemoryStore()
    checkout(store, [10])
    assert store.orders == [{"total": 12}]


def test_checkout_to_a_file(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_ORDERS", str(tmp_path / "orders"))
    checkout(FileStore(), [10])
    assert "12" in (tmp_path / "orders").read_text()
