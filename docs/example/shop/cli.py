"""The command line."""

import click

from shop.orders import checkout
from shop.stores import FileStore


@click.group()
def main() -> None:
    """Run the shop."""


@main.command()
@click.argument("prices", nargs=-1, type=float)
def buy(prices: list[float]) -> None:
    checkout(FileStore(), prices)
