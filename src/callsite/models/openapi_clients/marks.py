"""How the files of a generated client are told from others."""

MARKS = ("@hey-api/", "/client.gen", "/core/request", "ApiRequestOptions", "/BaseHttpRequest", "OpenAPI Generator")
"""What the header or the imports of a generated file have, as do those of a file that uses its runtime."""
