from typing import Generic, LiteralString, Protocol
