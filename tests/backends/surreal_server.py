"""Serves SurrealDB's own engine, of the version that the argument names, over `ws://` on loopback. Prints the port.

It stands in for the server program, which the package registries lack. It has one session, and no users.
"""

import sys

from websockets.sync.server import serve

if sys.argv[1] == "2":
    from surrealdb._surrealdb_ext import SyncEmbeddedDB
else:
    from surrealdb_embedded import SyncEmbeddedDB

engine = SyncEmbeddedDB("mem://")
engine.connect()


def answer(connection):
    for message in connection:
        connection.send(engine.execute(message))


with serve(answer, "127.0.0.1", 0, subprotocols=["cbor"], max_size=None) as server:
    print(server.socket.getsockname()[1], flush=True)
    server.serve_forever()
