import java.util.function.*;

class AtomicReference<V> {
  V get(); void set(V v); V getAndSet(V v); boolean compareAndSet(V a, V b); V updateAndGet(UnaryOperator<V> f);
  V getAndUpdate(UnaryOperator<V> f);
}
class AtomicReferenceArray<E> { E get(int i); int length(); }
class AtomicBoolean { boolean get(); boolean getAndSet(boolean b); boolean compareAndSet(boolean a, boolean b); }
class AtomicInteger extends Number { int get(); int incrementAndGet(); int getAndIncrement(); int decrementAndGet(); int addAndGet(int n); }
class AtomicLong extends Number { long get(); long incrementAndGet(); long getAndIncrement(); long decrementAndGet(); long addAndGet(long n); }
