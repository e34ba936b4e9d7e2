"""The packages of gRPC and Connect, and the files that their generators write."""

PACKAGES = (
    "google.golang.org/grpc", "connectrpc.com/connect", "github.com/bufbuild/connect-go", "grpc", "connectrpc",
    "@connectrpc", "@bufbuild", "@grpc/grpc-js", "grpc-web", "nice-grpc", "nice-grpc-web",
)  # fmt: skip
GENERATED_FILES = r".*(\.pb\.go|\.connect\.go|_pb2_grpc\.pyi?|_connect\.py|_(pb|connect(web|query)?)(\.d)?\.[cm]?[jt]s)"
"""A pattern for the names that the generators give to files."""
