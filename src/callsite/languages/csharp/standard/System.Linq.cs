using System.Collections.Generic;

interface IOrderedEnumerable<T> : IEnumerable<T> {
  IOrderedEnumerable<T> ThenBy<K>(Func<T, K> f, object c = null); IOrderedEnumerable<T> ThenByDescending<K>(Func<T, K> f, object c = null);
}
interface IGrouping<K, T> : IEnumerable<T> { K Key { get; } }
interface IQueryable<T> : IEnumerable<T> {}
class Enumerable { static IEnumerable<T> Empty<T>(); static IEnumerable<int> Range(int a, int n); static IEnumerable<T> Repeat<T>(T t, int n); }
