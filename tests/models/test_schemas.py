"""An edit of a `.proto` file reaches the servers and the clients of what it changes, and no others."""

import pytest

SCHEMA = """
syntax = "proto3";
package shop;
service Shop {
  rpc Buy(Order) returns (Order);
  rpc Browse(Page) returns (Page);
}
message Order { int32 count = 1; }
message Page {}
"""
CODE = """
import grpc
import shop_pb2_grpc

class Till:
    def Buy(self, request, context): ...
    def Browse(self, request, context): ...

def serve():
    shop_pb2_grpc.add_ShopServicer_to_server(Till(), grpc.server(None))

def checkout(stub: shop_pb2_grpc.ShopStub):
    stub.Buy(None)

def wander(stub: shop_pb2_grpc.ShopStub):
    stub.Browse(None)
"""


@pytest.fixture
def shop(tree):
    return tree.write({"shop.proto": SCHEMA, "app.py": CODE}).commit()


def test_a_changed_message_reaches_both_ends_of_the_rpcs_that_take_it(shop):
    said = shop.write({"shop.proto": SCHEMA.replace("int32", "string")}).run("impact", "--diff", "HEAD").out
    assert "Till.Buy" in said and "checkout" in said
    assert "Till.Browse" not in said and "wander" not in said
    assert "not followed: shop.proto" in said


def test_a_removed_rpc_reaches_the_clients_that_still_call_it(shop):
    edited = SCHEMA.replace("  rpc Browse(Page) returns (Page);\n", "")
    said = shop.write({"shop.proto": edited}).run("impact", "--diff", "HEAD").out
    assert "wander" in said and "checkout" not in said


def test_a_new_package_moves_the_routes_and_their_requests(shop):
    assert "checkout" in shop.run("callers", "route:POST /shop.Shop/Buy").out
    shop.write({"shop.proto": SCHEMA.replace("package shop", "package store")})
    assert "checkout" in shop.run("callers", "route:POST /store.Shop/Buy").out
    shop.assert_converged()


def test_the_callers_of_an_rpc_are_its_clients(shop):
    found = shop.json("callers", "symbol:shop.proto#Shop.Buy:method")["results"]
    assert {row["line"] for row in found} == {9, 12}


def test_the_impact_of_an_rpc_has_both_ends_when_it_is_the_first_question(shop):
    said = shop.run("impact", "symbol:shop.proto#Shop.Buy:method", "--depth", "1").out
    assert "Till.Buy" in said and "checkout" in said
