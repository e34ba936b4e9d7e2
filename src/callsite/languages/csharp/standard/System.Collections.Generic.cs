using System.Collections;
using System.Linq;

interface IEnumerator<T> : IEnumerator, IDisposable { T Current { get; } }
// LINQ's extension methods stand here as members.
interface IEnumerable<T> : IEnumerable {
  T __element(); IEnumerator<T> GetEnumerator();
  IEnumerable<T> Where(Func<T, bool> f); IEnumerable<T> Where(Func<T, int, bool> f);
  IEnumerable<R> Select<R>(Func<T, R> f); IEnumerable<R> Select<R>(Func<T, int, R> f); IEnumerable<R> SelectMany<R>(Func<T, IEnumerable<R>> f);
  IOrderedEnumerable<T> OrderBy<K>(Func<T, K> f, object c = null); IOrderedEnumerable<T> OrderByDescending<K>(Func<T, K> f, object c = null);
  IEnumerable<IGrouping<K, T>> GroupBy<K>(Func<T, K> f); IEnumerable<T> Distinct(object c = null); IEnumerable<T> DistinctBy<K>(Func<T, K> f);
  IEnumerable<T> Skip(int n); IEnumerable<T> Take(int n); IEnumerable<T> SkipWhile(Func<T, bool> f); IEnumerable<T> TakeWhile(Func<T, bool> f);
  IEnumerable<T> Concat(IEnumerable<T> o); IEnumerable<T> Union(IEnumerable<T> o); IEnumerable<T> Except(IEnumerable<T> o);
  IEnumerable<T> Reverse(); IEnumerable<T> AsEnumerable(); T ElementAt(int i);
  T First(Func<T, bool> f = null); T FirstOrDefault(Func<T, bool> f = null); T Last(Func<T, bool> f = null);
  T LastOrDefault(Func<T, bool> f = null); T Single(Func<T, bool> f = null); T SingleOrDefault(Func<T, bool> f = null);
  bool Any(Func<T, bool> f = null); bool All(Func<T, bool> f); int Count(Func<T, bool> f = null);
  R Sum<R>(Func<T, R> f); R Min<R>(Func<T, R> f); R Max<R>(Func<T, R> f); T MinBy<K>(Func<T, K> f); T MaxBy<K>(Func<T, K> f);
  List<T> ToList(); T[] ToArray(); HashSet<T> ToHashSet();
  Dictionary<K, T> ToDictionary<K>(Func<T, K> k); Dictionary<K, V> ToDictionary<K, V>(Func<T, K> k, Func<T, V> v, object c = null);
}
interface IAsyncEnumerable<T> { T __element(); }
interface ICollection<T> : IEnumerable<T> {
  int Count { get; } bool IsReadOnly { get; } void Add(T t); bool Remove(T t); bool Contains(T t); void Clear(); void CopyTo(T[] a, int i);
}
interface IList<T> : ICollection<T> { T this[int i] { get; } int IndexOf(T t); void Insert(int i, T t); void RemoveAt(int i); }
interface ISet<T> : ICollection<T> {}
interface IReadOnlyCollection<T> : IEnumerable<T> { int Count { get; } }
interface IReadOnlyList<T> : IReadOnlyCollection<T> { T this[int i] { get; } }
struct KeyValuePair<K, V> { K Key { get; } V Value { get; } void Deconstruct(out K k, out V v); }
interface IReadOnlyDictionary<K, V> : IReadOnlyCollection<KeyValuePair<K, V>> {
  V this[K k] { get; } IEnumerable<K> Keys { get; } IEnumerable<V> Values { get; } bool TryGetValue(K k, out V v); V GetValueOrDefault(K k);
}
interface IDictionary<K, V> : ICollection<KeyValuePair<K, V>> {
  V this[K k] { get; } ICollection<K> Keys { get; } ICollection<V> Values { get; }
  bool TryGetValue(K k, out V v); bool ContainsKey(K k); void Add(K k, V v); bool Remove(K k);
}
interface IComparer<T> { int Compare(T a, T b); }
interface IEqualityComparer<T> { bool Equals(T a, T b); int GetHashCode(T t); }
class List<T> : IList<T>, IReadOnlyList<T>, IList {
  T Find(Predicate<T> f); List<T> FindAll(Predicate<T> f); int FindIndex(Predicate<T> f); bool Exists(Predicate<T> f);
  int RemoveAll(Predicate<T> f); void ForEach(Action<T> f); void Sort(Comparison<T> f); void AddRange(IEnumerable<T> o);
}
class HashSet<T> : ISet<T>, IReadOnlyCollection<T> {} class SortedSet<T> : ISet<T>, IReadOnlyCollection<T> {}
class Dictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V>, IDictionary {}
class SortedDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V>, IDictionary {}
class Stack<T> : IReadOnlyCollection<T>, ICollection { T Pop(); T Peek(); void Push(T t); bool TryPop(out T t); }
class Queue<T> : IReadOnlyCollection<T>, ICollection { T Dequeue(); T Peek(); void Enqueue(T t); bool TryDequeue(out T t); }
class LinkedList<T> : ICollection<T> { LinkedListNode<T> First { get; } LinkedListNode<T> Last { get; } }
class LinkedListNode<T> { T Value { get; } LinkedListNode<T> Next { get; } LinkedListNode<T> Previous { get; } }
