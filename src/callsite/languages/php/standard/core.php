<?php
// Only what gives a type to a later call. A leading `_` marks what PHP has no class for. `foreach` goes through
// `getIterator` and `current`, so everything that it accepts has both here.

abstract class _string {}
abstract class _scalar {}
/** @template V */
abstract class _array {
    /** @return V */ function offsetGet($key);
    /** @return V */ function current();
    /** @return $this */ function getIterator();
}
/** @template K
    @template V */
interface Traversable {
    /** @return V */ function current();
    /** @return Traversable<K, V> */ function getIterator();
}
/** @template K
    @template V
    @extends Traversable<K, V> */
interface Iterator extends Traversable { function key(); function next(); function rewind(); function valid(); }
/** @template K
    @template V
    @extends Traversable<K, V> */
interface IteratorAggregate extends Traversable {}
/** @template K
    @template V
    @implements Iterator<K, V> */
class Generator implements Iterator {}
/** @template K
    @template V */
interface ArrayAccess {
    /** @return V */ function offsetGet($key);
    function offsetSet($key, $value); function offsetExists($key); function offsetUnset($key);
}
/** @template K
    @template V
    @implements Iterator<K, V>
    @implements ArrayAccess<K, V> */
class ArrayIterator implements Iterator, ArrayAccess { /** @param array<V> $items */ function __construct($items); }
interface Countable { function count(); }
interface Stringable { function __toString(); }
interface JsonSerializable { function jsonSerialize(); }
interface BackedEnum {
    static function from($value): static;
    static function tryFrom($value): static;
    /** @return static[] */ static function cases();
}
class Closure {}

/** @template V
    @template R
    @param callable(V): R $callback
    @param array<V> $array
    @return array<R> */
function array_map($callback, $array, ...$more) {}
/** @template V
    @param array<V> $array
    @param callable(V): bool $callback
    @return array<V> */
function array_filter($array, $callback = null, $mode = 0) {}
/** @template V
    @param array<V> $array
    @param callable(V, V): int $callback */
function usort($array, $callback) {}
/** @template V
    @param array<V> $array
    @param callable(V, V): int $callback */
function uasort($array, $callback) {}
/** @template V @param array<V> ...$arrays @return array<V> */ function array_merge(...$arrays) {}
/** @template V @param array<V> ...$arrays @return array<V> */ function array_replace(...$arrays) {}
/** @template V @param array<V> ...$arrays @return array<V> */ function array_diff(...$arrays) {}
/** @template V @param array<V> ...$arrays @return array<V> */ function array_intersect(...$arrays) {}
/** @template V @param array<V> $array @return array<V> */ function array_values($array, ...$options) {}
/** @template V @param array<V> $array @return array<V> */ function array_reverse($array, ...$options) {}
/** @template V @param array<V> $array @return array<V> */ function array_slice($array, ...$options) {}
/** @template V @param array<V> $array @return array<V> */ function array_splice($array, ...$options) {}
/** @template V @param array<V> $array @return array<V> */ function array_unique($array, ...$options) {}
/** @template V @param array<V> $array @return array<V> */ function iterator_to_array($array, ...$options) {}
/** @template V @param array<V> $array @return V */ function array_pop($array) {}
/** @template V @param array<V> $array @return V */ function array_shift($array) {}
/** @template V @param array<V> $array @return V */ function reset($array) {}
/** @template V @param array<V> $array @return V */ function end($array) {}
/** @template V @param array<V> $array @return V */ function current($array) {}
/** @template V @param array<V> $array @return V */ function next($array) {}
