interface Function<T, R> {
  R apply(T t); default <V> Function<T, V> andThen(Function<R, V> f); default <V> Function<V, R> compose(Function<V, T> f);
  static <A> Function<A, A> identity();
}
interface BiFunction<T, U, R> { R apply(T t, U u); }
interface UnaryOperator<T> extends Function<T, T> {}
interface BinaryOperator<T> extends BiFunction<T, T, T> {}
interface Supplier<T> { T get(); }
interface Consumer<T> { void accept(T t); default Consumer<T> andThen(Consumer<T> f); }
interface BiConsumer<T, U> { void accept(T t, U u); }
interface Predicate<T> {
  boolean test(T t); default Predicate<T> and(Predicate<T> f); default Predicate<T> or(Predicate<T> f); default Predicate<T> negate();
}
interface BiPredicate<T, U> { boolean test(T t, U u); }
interface BooleanSupplier { boolean getAsBoolean(); }
interface IntSupplier { int getAsInt(); }
interface LongSupplier { long getAsLong(); }
interface IntFunction<R> { R apply(int n); }
interface IntConsumer { void accept(int n); }
interface LongConsumer { void accept(long n); }
interface IntPredicate { boolean test(int n); }
interface ToIntFunction<T> { int applyAsInt(T t); }
interface ToLongFunction<T> { long applyAsLong(T t); }
interface ToDoubleFunction<T> { double applyAsDouble(T t); }
