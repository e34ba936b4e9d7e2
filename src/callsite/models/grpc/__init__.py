"""The model of gRPC for Go. It reaches a registered service only through generated handlers, which are read."""

from __future__ import annotations

from callsite.models.model import Model


class Grpc(Model):
    packages = ("google.golang.org/grpc",)
    plain_takers = r".*\.(RegisterService|ServiceRegistrar)|google\.golang\.org/grpc/status\..*"


MODEL = Grpc()
