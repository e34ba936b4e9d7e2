using System.Collections.Generic;

class ConcurrentDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> { V GetOrAdd(K k, Func<K, V> f); bool TryRemove(K k, out V v); }
class ConcurrentQueue<T> : IReadOnlyCollection<T> { bool TryDequeue(out T t); bool TryPeek(out T t); }
class ConcurrentBag<T> : IReadOnlyCollection<T> { bool TryTake(out T t); }
