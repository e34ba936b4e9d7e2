from typing import AbstractSet as Set
from typing import AsyncGenerator, AsyncIterable, AsyncIterator, Awaitable, Collection, Coroutine, Generator, ItemsView
from typing import Iterable, Iterator, KeysView, Mapping, MutableMapping, MutableSequence, MutableSet, Sequence, ValuesView
