import java.util.function.*;
import java.util.stream.*;

interface Iterator<E> { boolean hasNext(); E next(); default void remove(); default void forEachRemaining(Consumer<E> f); }
interface ListIterator<E> extends Iterator<E> { E previous(); int nextIndex(); int previousIndex(); }
interface Enumeration<E> { boolean hasMoreElements(); E nextElement(); }
interface Spliterator<T> { boolean tryAdvance(Consumer<T> f); Spliterator<T> trySplit(); default void forEachRemaining(Consumer<T> f); }
interface Collection<E> extends Iterable<E> {
  int size(); boolean isEmpty(); boolean contains(Object o); boolean add(E e); boolean remove(Object o); void clear();
  boolean addAll(Collection<E> c); boolean containsAll(Collection<?> c); boolean removeAll(Collection<?> c);
  boolean retainAll(Collection<?> c); Object[] toArray(); <T> T[] toArray(T[] a); Iterator<E> iterator();
  default boolean removeIf(Predicate<E> f); default Stream<E> stream(); default Stream<E> parallelStream();
}
interface List<E> extends Collection<E> {
  E get(int i); E set(int i, E e); void add(int i, E e); E remove(int i); int indexOf(Object o); List<E> subList(int a, int b);
  ListIterator<E> listIterator(int... a); E getFirst(); E getLast(); E removeFirst(); E removeLast(); List<E> reversed();
  default void sort(Comparator<E> c); default void replaceAll(UnaryOperator<E> f);
  static <T> List<T> of(T... a); static <T> List<T> copyOf(Collection<T> c);
}
interface Set<E> extends Collection<E> { static <T> Set<T> of(T... a); static <T> Set<T> copyOf(Collection<T> c); }
interface SortedSet<E> extends Set<E> {
  E first(); E last(); Comparator<E> comparator(); SortedSet<E> headSet(E e); SortedSet<E> tailSet(E e); SortedSet<E> subSet(E a, E b);
}
interface NavigableSet<E> extends SortedSet<E> {
  E lower(E e); E floor(E e); E ceiling(E e); E higher(E e); E pollFirst(); E pollLast(); NavigableSet<E> descendingSet();
  Iterator<E> descendingIterator();
}
interface Queue<E> extends Collection<E> { boolean offer(E e); E poll(); E peek(); E remove(); E element(); }
interface Deque<E> extends Queue<E> {
  E pop(); void push(E e); E getFirst(); E getLast(); E peekFirst(); E peekLast(); E pollFirst(); E pollLast();
  E removeFirst(); E removeLast(); Iterator<E> descendingIterator();
}
interface Map<K, V> {
  interface Entry<K, V> { K getKey(); V getValue(); V setValue(V v); }
  V get(Object k); V put(K k, V v); V remove(Object k); boolean remove(Object k, Object v); int size(); boolean isEmpty();
  boolean containsKey(Object k); boolean containsValue(Object v); void clear(); void putAll(Map<K, V> m);
  Set<K> keySet(); Collection<V> values(); Set<Entry<K, V>> entrySet(); V getOrDefault(Object k, V v); V putIfAbsent(K k, V v);
  void forEach(BiConsumer<K, V> f); V computeIfAbsent(K k, Function<K, V> f); V computeIfPresent(K k, BiFunction<K, V, V> f);
  V compute(K k, BiFunction<K, V, V> f); V merge(K k, V v, BiFunction<V, V, V> f); void replaceAll(BiFunction<K, V, V> f);
  static <A, B> Map<A, B> of(); static <A, B> Map<A, B> of(A k, B v, Object... more); static <A, B> Map<A, B> copyOf(Map<A, B> m);
  static <A, B> Entry<A, B> entry(A k, B v);
}
interface SortedMap<K, V> extends Map<K, V> {
  K firstKey(); K lastKey(); Comparator<K> comparator(); SortedMap<K, V> headMap(K k); SortedMap<K, V> tailMap(K k);
  SortedMap<K, V> subMap(K a, K b);
}
interface NavigableMap<K, V> extends SortedMap<K, V> {
  Entry<K, V> firstEntry(); Entry<K, V> lastEntry(); Entry<K, V> floorEntry(K k); Entry<K, V> ceilingEntry(K k);
  Entry<K, V> lowerEntry(K k); Entry<K, V> higherEntry(K k); Entry<K, V> pollFirstEntry(); Entry<K, V> pollLastEntry();
  NavigableMap<K, V> descendingMap(); NavigableSet<K> navigableKeySet();
  NavigableMap<K, V> headMap(K k, boolean b); NavigableMap<K, V> tailMap(K k, boolean b);
}
class AbstractCollection<E> implements Collection<E> {}
class AbstractList<E> extends AbstractCollection<E> implements List<E> {}
class AbstractSet<E> extends AbstractCollection<E> implements Set<E> {}
class AbstractQueue<E> extends AbstractCollection<E> implements Queue<E> {}
class AbstractMap<K, V> implements Map<K, V> {}
class ArrayList<E> extends AbstractList<E> { ArrayList(); ArrayList(int n); ArrayList(Collection<E> c); }
class LinkedList<E> extends AbstractList<E> implements Deque<E> { LinkedList(); LinkedList(Collection<E> c); }
class Vector<E> extends AbstractList<E> { E elementAt(int i); E firstElement(); E lastElement(); Enumeration<E> elements(); }
class Stack<E> extends Vector<E> { E push(E e); E pop(); E peek(); }
class ArrayDeque<E> extends AbstractCollection<E> implements Deque<E> {}
class PriorityQueue<E> extends AbstractQueue<E> {}
class HashSet<E> extends AbstractSet<E> { HashSet(); HashSet(int n); HashSet(Collection<E> c); }
class LinkedHashSet<E> extends HashSet<E> { LinkedHashSet(); LinkedHashSet(int n); LinkedHashSet(Collection<E> c); }
class TreeSet<E> extends AbstractSet<E> implements NavigableSet<E> {}
abstract class EnumSet<E> extends AbstractSet<E> { static <T> EnumSet<T> of(T... a); static <T> EnumSet<T> allOf(Class<T> c); }
class HashMap<K, V> extends AbstractMap<K, V> { HashMap(); HashMap(int n); HashMap(Map<K, V> m); }
class LinkedHashMap<K, V> extends HashMap<K, V> {}
class TreeMap<K, V> extends AbstractMap<K, V> implements NavigableMap<K, V> {}
abstract class EnumMap<K, V> extends AbstractMap<K, V> {} class IdentityHashMap<K, V> extends AbstractMap<K, V> {}
class WeakHashMap<K, V> extends AbstractMap<K, V> {}
class Hashtable<K, V> implements Map<K, V> { Enumeration<K> keys(); Enumeration<V> elements(); }
class Properties extends Hashtable<Object, Object> { String getProperty(String... a); }
class ServiceLoader<S> implements Iterable<S> { static <T> ServiceLoader<T> load(Class<T> c, Object... a); Optional<S> findFirst(); }
interface Comparator<T> {
  int compare(T a, T b); default Comparator<T> reversed();
  static <A, U> Comparator<A> comparing(Function<A, U> f, Object... a); static <A> Comparator<A> comparingInt(ToIntFunction<A> f);
  static <A> Comparator<A> comparingLong(ToLongFunction<A> f); static <A> Comparator<A> comparingDouble(ToDoubleFunction<A> f);
}
class Optional<T> {
  static <A> Optional<A> of(A a); static <A> Optional<A> ofNullable(A a); static <A> Optional<A> empty();
  T get(); T orElse(T t); T orElseGet(Supplier<T> f); T orElseThrow(Object... a); boolean isPresent(); boolean isEmpty();
  void ifPresent(Consumer<T> f); void ifPresentOrElse(Consumer<T> f, Runnable r); Optional<T> filter(Predicate<T> f);
  <U> Optional<U> map(Function<T, U> f); <U> Optional<U> flatMap(Function<T, Optional<U>> f);
  Optional<T> or(Supplier<Optional<T>> f); Stream<T> stream();
}
class Objects {
  static <T> T requireNonNull(T t, Object... a); static <T> T requireNonNullElse(T a, T b);
  static boolean equals(Object a, Object b); static int hash(Object... a); static String toString(Object... a);
}
class Arrays {
  static <T> List<T> asList(T... a); static <T> Stream<T> stream(T[] a); static <T> T copyOf(T a, int n);
  static <T> T copyOfRange(T a, int from, int to); static <T> void sort(T[] a, Comparator<T> c); static String toString(Object a);
}
class Collections {
  static <T> List<T> emptyList(); static <T> Set<T> emptySet(); static <K, V> Map<K, V> emptyMap();
  static <T> List<T> singletonList(T t); static <T> Set<T> singleton(T t); static <K, V> Map<K, V> singletonMap(K k, V v);
  static <T> List<T> unmodifiableList(List<T> c); static <T> Set<T> unmodifiableSet(Set<T> c);
  static <T> Collection<T> unmodifiableCollection(Collection<T> c); static <K, V> Map<K, V> unmodifiableMap(Map<K, V> m);
  static <T> List<T> synchronizedList(List<T> c); static <T> List<T> list(Enumeration<T> e); static <T> List<T> nCopies(int n, T t);
  static <T> void sort(List<T> l, Comparator<T> c); static <T> T max(Collection<T> c, Object... a); static <T> T min(Collection<T> c, Object... a);
}
class NoSuchElementException extends RuntimeException {}
class ResourceBundle {}
