"""Patterns for the names of pytest, as they are resolved."""

FIXTURE = r"(pytest|pytest_asyncio|pytest_trio|pytest_cases|_pytest\.fixtures)\.(yield_|trio_)?fixture"
