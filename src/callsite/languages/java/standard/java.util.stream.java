import java.util.*;
import java.util.function.*;

interface Stream<T> extends AutoCloseable {
  static <A> Stream<A> of(A... a); static <A> Stream<A> ofNullable(A a); static <A> Stream<A> concat(Stream<A> a, Stream<A> b);
  Stream<T> filter(Predicate<T> f); Stream<T> takeWhile(Predicate<T> f); Stream<T> dropWhile(Predicate<T> f);
  Stream<T> peek(Consumer<T> f); Stream<T> distinct(); Stream<T> sorted(); Stream<T> sorted(Comparator<T> c);
  Stream<T> limit(long n); Stream<T> skip(long n); Stream<T> parallel(); Stream<T> sequential();
  <R> Stream<R> map(Function<T, R> f); <R> Stream<R> flatMap(Function<T, Stream<R>> f);
  IntStream mapToInt(ToIntFunction<T> f); LongStream mapToLong(ToLongFunction<T> f); DoubleStream mapToDouble(ToDoubleFunction<T> f);
  void forEach(Consumer<T> f); void forEachOrdered(Consumer<T> f); long count(); List<T> toList(); Iterator<T> iterator();
  boolean anyMatch(Predicate<T> f); boolean allMatch(Predicate<T> f); boolean noneMatch(Predicate<T> f);
  Optional<T> findFirst(); Optional<T> findAny(); Optional<T> min(Comparator<T> c); Optional<T> max(Comparator<T> c);
  Optional<T> reduce(BinaryOperator<T> f); T reduce(T start, BinaryOperator<T> f); <R> R collect(Collector<T, ?, R> c);
  <U> U reduce(U start, BiFunction<U, T, U> f, BinaryOperator<U> merge);
}
interface IntStream extends AutoCloseable {
  static IntStream range(int a, int b); static IntStream rangeClosed(int a, int b); IntStream filter(IntPredicate f);
  <U> Stream<U> mapToObj(IntFunction<U> f); Stream<Integer> boxed(); void forEach(IntConsumer f); int sum();
}
interface LongStream extends AutoCloseable { long sum(); Stream<Long> boxed(); }
interface DoubleStream extends AutoCloseable { double sum(); Stream<Double> boxed(); }
interface Collector<T, A, R> {}
class Collectors {
  static <T> Collector<T, ?, List<T>> toList(); static <T> Collector<T, ?, Set<T>> toSet();
  static <T> Collector<T, ?, List<T>> toUnmodifiableList(); static Collector<CharSequence, ?, String> joining(Object... a);
  static <T, K, V> Collector<T, ?, Map<K, V>> toMap(Function<T, K> k, Function<T, V> v, Object... a);
  static <T, K> Collector<T, ?, Map<K, List<T>>> groupingBy(Function<T, K> f);
}
class StreamSupport { static <T> Stream<T> stream(Spliterator<T> s, boolean parallel); }
