from typing import Generic, Protocol
