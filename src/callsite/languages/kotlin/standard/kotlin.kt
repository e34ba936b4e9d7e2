// Only what gives a type to a later call, or tells overloads apart. The classes are Java's, under Kotlin's names.

import java.lang.Object as Any
import java.lang.boolean as Boolean
import java.lang.byte as Byte
import java.lang.short as Short
import java.lang.char as Char
import java.lang.int as Int
import java.lang.long as Long
import java.lang.float as Float
import java.lang.double as Double
import java.lang.array as Array
import java.lang.Iterable as MutableIterable
import java.lang.String
import java.lang.CharSequence
import java.lang.StringBuilder
import java.lang.Number
import java.lang.Comparable
import java.lang.Iterable
import java.lang.Enum
import java.lang.Class
import java.lang.Runnable
import java.lang.Throwable
import java.lang.Exception
import java.lang.RuntimeException
import java.lang.Error
import java.lang.IllegalStateException
import java.lang.IllegalArgumentException
import java.util.Iterator
import java.util.Iterator as MutableIterator
import java.util.Collection
import java.util.Collection as MutableCollection
import java.util.List
import java.util.List as MutableList
import java.util.Set
import java.util.Set as MutableSet
import java.util.Map
import java.util.Map as MutableMap
import java.util.ArrayList
import java.util.HashSet
import java.util.LinkedHashSet
import java.util.HashMap
import java.util.LinkedHashMap
import java.util.ArrayDeque
import java.util.Comparator

class Pair<A, B>(val first: A, val second: B) {
    fun component1(): A
    fun component2(): B
}
class Triple<A, B, C>(val first: A, val second: B, val third: C) {
    fun component1(): A
    fun component2(): B
    fun component3(): C
}
class IndexedValue<T>(val index: Int, val value: T) {
    fun component1(): Int
    fun component2(): T
}
class Lazy<T>(val value: T) {
    fun getValue(a: Any?, b: Any?): T
}
class KClass<T>(val java: Class<T>)
class Result<T> {
    fun getOrNull(): T
    fun getOrThrow(): T
    fun onSuccess(f: (T) -> Unit): Result<T>
    fun onFailure(f: (Throwable) -> Unit): Result<T>
    fun <R> map(f: (T) -> R): Result<R>
}
// Its functions are those of `Iterable`, which give a `List`: the elements are the same.
interface Sequence<T> : Iterable<T>

fun <T, R> T.let(f: (T) -> R): R
fun <T, R> T.use(f: (T) -> R): R
fun <T, R> T.run(f: T.() -> R): R
fun <T> T.apply(f: T.() -> Unit): T
fun <T> T.also(f: (T) -> Unit): T
fun <T> T.takeIf(f: (T) -> Boolean): T
fun <T> T.takeUnless(f: (T) -> Boolean): T
fun <A, B> A.to(b: B): Pair<A, B>
val <T> T.javaClass: Class<T>
fun <R> run(f: () -> R): R
fun <T, R> with(t: T, f: T.() -> R): R
fun <R> synchronized(lock: Any, f: () -> R): R
fun <R> runCatching(f: () -> R): Result<R>
fun <T> lazy(mode: Any? = null, f: () -> T): Lazy<T>
fun <T> requireNotNull(t: T, f: Any? = null): T
fun <T> checkNotNull(t: T, f: Any? = null): T
fun buildString(f: StringBuilder.() -> Unit): String
fun error(message: Any): Nothing
fun TODO(reason: String = ""): Nothing
fun println(a: Any? = null)
fun require(holds: Boolean, f: Any? = null)
fun check(holds: Boolean, f: Any? = null)
fun assert(holds: Boolean, f: Any? = null)
fun repeat(times: Int, f: (Int) -> Unit)

fun <T> listOf(vararg a: T): List<T>
fun <T> listOfNotNull(vararg a: T): List<T>
fun <T> mutableListOf(vararg a: T): List<T>
fun <T> arrayListOf(vararg a: T): List<T>
fun <T> emptyList(vararg a: T): List<T>
fun <T> setOf(vararg a: T): Set<T>
fun <T> mutableSetOf(vararg a: T): Set<T>
fun <T> hashSetOf(vararg a: T): Set<T>
fun <T> linkedSetOf(vararg a: T): Set<T>
fun <T> emptySet(vararg a: T): Set<T>
fun <K, V> mapOf(vararg a: Pair<K, V>): Map<K, V>
fun <K, V> mutableMapOf(vararg a: Pair<K, V>): Map<K, V>
fun <K, V> hashMapOf(vararg a: Pair<K, V>): Map<K, V>
fun <K, V> linkedMapOf(vararg a: Pair<K, V>): Map<K, V>
fun <K, V> emptyMap(vararg a: Pair<K, V>): Map<K, V>
fun <T> arrayOf(vararg a: T): Array<T>
fun <T> emptyArray(vararg a: T): Array<T>
fun <T> sequenceOf(vararg a: T): Sequence<T>
fun <T> generateSequence(seed: T, f: (T) -> T): Sequence<T>

fun <T> Iterable<T>.first(f: (T) -> Any? = null): T
fun <T> Iterable<T>.firstOrNull(f: (T) -> Any? = null): T
fun <T> Iterable<T>.last(f: (T) -> Any? = null): T
fun <T> Iterable<T>.lastOrNull(f: (T) -> Any? = null): T
fun <T> Iterable<T>.single(f: (T) -> Any? = null): T
fun <T> Iterable<T>.singleOrNull(f: (T) -> Any? = null): T
fun <T> Iterable<T>.find(f: (T) -> Any? = null): T
fun <T> Iterable<T>.findLast(f: (T) -> Any? = null): T
fun <T> Iterable<T>.minBy(f: (T) -> Any? = null): T
fun <T> Iterable<T>.maxBy(f: (T) -> Any? = null): T
fun <T> Iterable<T>.minByOrNull(f: (T) -> Any? = null): T
fun <T> Iterable<T>.maxByOrNull(f: (T) -> Any? = null): T
fun <T> Iterable<T>.any(f: (T) -> Any? = null): Boolean
fun <T> Iterable<T>.all(f: (T) -> Any? = null): Boolean
fun <T> Iterable<T>.none(f: (T) -> Any? = null): Boolean
fun <T> Iterable<T>.count(f: (T) -> Any? = null): Int
fun <T> Iterable<T>.sumOf(f: (T) -> Any? = null): Int
fun <T> Iterable<T>.sumBy(f: (T) -> Any? = null): Int
fun <T> Iterable<T>.indexOfFirst(f: (T) -> Any? = null): Int
fun <T> Iterable<T>.indexOfLast(f: (T) -> Any? = null): Int
fun <T> Iterable<T>.filter(f: (T) -> Any?): List<T>
fun <T> Iterable<T>.filterNot(f: (T) -> Any?): List<T>
fun <T> Iterable<T>.takeWhile(f: (T) -> Any?): List<T>
fun <T> Iterable<T>.dropWhile(f: (T) -> Any?): List<T>
fun <T> Iterable<T>.sortedBy(f: (T) -> Any?): List<T>
fun <T> Iterable<T>.sortedByDescending(f: (T) -> Any?): List<T>
fun <T> Iterable<T>.distinctBy(f: (T) -> Any?): List<T>
fun <T> Iterable<T>.onEach(f: (T) -> Any?): List<T>
fun <T> Iterable<T>.toList(): List<T>
fun <T> Iterable<T>.toMutableList(): List<T>
fun <T> Iterable<T>.filterNotNull(): List<T>
fun <T> Iterable<T>.distinct(): List<T>
fun <T> Iterable<T>.sorted(): List<T>
fun <T> Iterable<T>.reversed(): List<T>
fun <T> Iterable<T>.asReversed(): List<T>
fun <T> Iterable<T>.asIterable(): List<T>
fun <T> Iterable<T>.orEmpty(): List<T>
fun <T> Iterable<T>.take(a: Any): List<T>
fun <T> Iterable<T>.drop(a: Any): List<T>
fun <T> Iterable<T>.takeLast(a: Any): List<T>
fun <T> Iterable<T>.dropLast(a: Any): List<T>
fun <T> Iterable<T>.sortedWith(a: Any): List<T>
fun <T> Iterable<T>.plus(a: Any): List<T>
fun <T> Iterable<T>.minus(a: Any): List<T>
fun <T> Iterable<T>.toSet(): Set<T>
fun <T> Iterable<T>.toMutableSet(): Set<T>
fun <T> Iterable<T>.toHashSet(): Set<T>
fun <T> Iterable<T>.isNotEmpty(): Boolean
fun <T> Iterable<T>.isNullOrEmpty(): Boolean
fun <T> Iterable<T>.getOrNull(i: Int): T
fun <T> Iterable<T>.elementAt(i: Int): T
fun <T> Iterable<T>.removeAt(i: Int): T
fun <T> Iterable<T>.component1(): T
fun <T> Iterable<T>.component2(): T
fun <T, R> Iterable<T>.map(f: (T) -> R): List<R>
fun <T, R> Iterable<T>.mapNotNull(f: (T) -> R): List<R>
fun <T, R> Iterable<T>.mapIndexed(f: (Int, T) -> R): List<R>
fun <T, R> Iterable<T>.mapIndexedNotNull(f: (Int, T) -> R): List<R>
fun <T, C> Iterable<T>.mapTo(into: C, f: (T) -> Any?): C
fun <T, C> Iterable<T>.mapNotNullTo(into: C, f: (T) -> Any?): C
fun <T, C> Iterable<T>.flatMapTo(into: C, f: (T) -> Any?): C
fun <T, C> Iterable<T>.filterTo(into: C, f: (T) -> Any?): C
fun <T> Iterable<T>.forEach(f: (T) -> Unit)
fun <T> Iterable<T>.forEachIndexed(f: (Int, T) -> Unit)
fun <T> Iterable<T>.asSequence(): Sequence<T>
fun <T> Iterable<T>.toTypedArray(): Array<T>
fun <T> Iterable<T>.withIndex(): List<IndexedValue<T>>
fun <T> Iterable<T>.partition(f: (T) -> Boolean): Pair<List<T>, List<T>>
fun <T> Iterable<T>.joinToString(separator: String = "", prefix: String = "", postfix: String = "", transform: (T) -> Any = null): String
fun <T> Iterable<Iterable<T>>.flatten(): List<T>
fun <R> Iterable<*>.filterIsInstance(): List<R>
fun <T, R> Iterable<T>.flatMap(f: (T) -> Iterable<R>): List<R>
fun <T, R> Iterable<T>.firstNotNullOfOrNull(f: (T) -> R): R
fun <T, R> Iterable<T>.fold(initial: R, f: (R, T) -> R): R
fun <T, R> Iterable<T>.zip(other: Iterable<R>): List<Pair<T, R>>
fun <T, K> Iterable<T>.groupBy(f: (T) -> K): Map<K, List<T>>
fun <T, K> Iterable<T>.associateBy(f: (T) -> K): Map<K, T>
fun <T, V> Iterable<T>.associateWith(f: (T) -> V): Map<T, V>
fun <T, K, V> Iterable<T>.associate(f: (T) -> Pair<K, V>): Map<K, V>
fun <K, V> Iterable<Pair<K, V>>.toMap(): Map<K, V>
fun <T> Iterator<T>.iterator(): Iterator<T>
val Iterable<*>.size: Int

val <K, V> Map<K, V>.keys: Set<K>
val <K, V> Map<K, V>.values: Collection<V>
val <K, V> Map<K, V>.entries: Set<Map.Entry<K, V>>
fun <K, V> Map<K, V>.iterator(): Iterator<Map.Entry<K, V>>
fun <K, V> Map<K, V>.getValue(key: K): V
fun <K, V> Map<K, V>.getOrPut(key: K, f: () -> V): V
fun <K, V> Map<K, V>.getOrElse(key: K, f: () -> V): V
fun <K, V> Map<K, V>.forEach(f: (Map.Entry<K, V>) -> Unit)
fun <K, V> Map<K, V>.filter(f: (Map.Entry<K, V>) -> Boolean): Map<K, V>
fun <K, V, R> Map<K, V>.map(f: (Map.Entry<K, V>) -> R): List<R>
fun <K, V, R> Map<K, V>.mapValues(f: (Map.Entry<K, V>) -> R): Map<K, R>
fun <K, V> Map.Entry<K, V>.component1(): K
fun <K, V> Map.Entry<K, V>.component2(): V

val CharSequence.length: Int
fun String.plus(a: Any?): String
fun String.trimIndent(vararg a: Any): String
fun String.trimMargin(vararg a: Any): String
fun String.removePrefix(vararg a: Any): String
fun String.removeSuffix(vararg a: Any): String
fun String.substringBefore(vararg a: Any): String
fun String.substringAfter(vararg a: Any): String
fun String.substringAfterLast(vararg a: Any): String
fun String.lowercase(vararg a: Any): String
fun String.uppercase(vararg a: Any): String
fun Int.plus(n: Int): Int
fun Int.minus(n: Int): Int
fun Int.times(n: Int): Int
fun Int.div(n: Int): Int
fun Long.plus(n: Long): Long
fun Long.minus(n: Long): Long
fun Long.times(n: Long): Long
fun Long.div(n: Long): Long
fun Any.toInt(): Int
fun Any.toLong(): Long
fun Any.toDouble(): Double
