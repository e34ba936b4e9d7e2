"""What Connect for Go leaves alone. Its routes and its clients are in the model of gRPC."""

from __future__ import annotations

from callsite.models.model import Model


class Connect(Model):
    packages = ("connectrpc.com/connect", "github.com/bufbuild/connect-go")
    plain_takers = r".*\.(New\w+Handler\w*|(New|Any)?(Request|Response)|NewError|UnaryFunc)"


MODEL = Connect()
