"""The names of the functions that serve a router."""

ADAPTERS = (
    "fetchRequestHandler", "createExpressMiddleware", "createNextApiHandler", "createHTTPServer", "createHTTPHandler",
    "awsLambdaRequestHandler", "applyWSSHandler", "createNuxtApiHandler", "createTRPCNuxtHandler", "trpcServer",
)  # fmt: skip
