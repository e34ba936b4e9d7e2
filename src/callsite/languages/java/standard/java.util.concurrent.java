import java.util.*;
import java.util.function.*;

interface Callable<V> { V call(); }
interface Executor { void execute(Runnable r); }
interface ExecutorService extends Executor, AutoCloseable { <T> Future<T> submit(Callable<T> f); void shutdown(); }
interface ScheduledExecutorService extends ExecutorService {}
interface ThreadFactory { Thread newThread(Runnable r); }
interface Future<V> { V get(Object... a); boolean isDone(); boolean isCancelled(); boolean cancel(boolean b); }
interface CompletionStage<T> {
  <U> CompletionStage<U> thenApply(Function<T, U> f); <U> CompletionStage<U> thenCompose(Function<T, CompletionStage<U>> f);
  <U> CompletionStage<U> handle(BiFunction<T, Throwable, U> f); CompletionStage<Void> thenAccept(Consumer<T> f);
  CompletionStage<T> whenComplete(BiConsumer<T, Throwable> f); CompletionStage<T> exceptionally(Function<Throwable, T> f);
  CompletableFuture<T> toCompletableFuture();
}
class CompletableFuture<T> implements Future<T>, CompletionStage<T> {
  static <U> CompletableFuture<U> completedFuture(U u); static <U> CompletableFuture<U> failedFuture(Throwable t);
  static <U> CompletableFuture<U> supplyAsync(Supplier<U> f, Executor... e); static CompletableFuture<Void> allOf(Object... a);
  T join(); T getNow(T t); boolean complete(T t); boolean completeExceptionally(Throwable t); CompletableFuture<T> copy();
  <U> CompletableFuture<U> thenApply(Function<T, U> f); <U> CompletableFuture<U> thenApplyAsync(Function<T, U> f, Executor... e);
  <U> CompletableFuture<U> thenCompose(Function<T, CompletionStage<U>> f);
  <U> CompletableFuture<U> thenComposeAsync(Function<T, CompletionStage<U>> f, Executor... e);
  <U> CompletableFuture<U> handle(BiFunction<T, Throwable, U> f);
  <U> CompletableFuture<U> handleAsync(BiFunction<T, Throwable, U> f, Executor... e);
  <U, V> CompletableFuture<V> thenCombine(CompletionStage<U> o, BiFunction<T, U, V> f);
  CompletableFuture<Void> thenAccept(Consumer<T> f); CompletableFuture<Void> thenAcceptAsync(Consumer<T> f, Executor... e);
  CompletableFuture<Void> thenRun(Runnable r); CompletableFuture<T> whenComplete(BiConsumer<T, Throwable> f);
  CompletableFuture<T> whenCompleteAsync(BiConsumer<T, Throwable> f, Executor... e);
  CompletableFuture<T> exceptionally(Function<Throwable, T> f); CompletableFuture<T> orTimeout(long n, TimeUnit u);
}
interface BlockingQueue<E> extends Queue<E> { E take(); void put(E e); E poll(long n, TimeUnit u); }
interface BlockingDeque<E> extends BlockingQueue<E>, Deque<E> {}
class ArrayBlockingQueue<E> extends AbstractQueue<E> implements BlockingQueue<E> {}
class LinkedBlockingQueue<E> extends AbstractQueue<E> implements BlockingQueue<E> {}
class LinkedBlockingDeque<E> extends AbstractQueue<E> implements BlockingDeque<E> {}
class PriorityBlockingQueue<E> extends AbstractQueue<E> implements BlockingQueue<E> {}
class ConcurrentLinkedQueue<E> extends AbstractQueue<E> {}
class ConcurrentLinkedDeque<E> extends AbstractCollection<E> implements Deque<E> {}
class CopyOnWriteArrayList<E> implements List<E> {} class CopyOnWriteArraySet<E> extends AbstractSet<E> {}
interface ConcurrentMap<K, V> extends Map<K, V> {}
class ConcurrentHashMap<K, V> extends AbstractMap<K, V> implements ConcurrentMap<K, V> {}
class ConcurrentSkipListMap<K, V> extends AbstractMap<K, V> implements ConcurrentMap<K, V>, NavigableMap<K, V> {}
class ExecutionException extends Exception {} class TimeoutException extends Exception {}
class CompletionException extends RuntimeException {} class CancellationException extends IllegalStateException {}
class Flow {
  interface Publisher<T> { void subscribe(Subscriber<T> s); }
  interface Subscriber<T> { void onSubscribe(Subscription s); void onNext(T item); void onError(Throwable t); void onComplete(); }
  interface Subscription { void request(long n); void cancel(); }
  interface Processor<T, R> extends Subscriber<T>, Publisher<R> {}
}
interface Delayed extends Comparable<Delayed> { long getDelay(TimeUnit u); }
