using System.Collections;
using System.Collections.Generic;

class Collection<T> : IList<T>, IReadOnlyList<T>, IList { IList<T> Items { get; } }
class ReadOnlyCollection<T> : IList<T>, IReadOnlyList<T>, IList {}
class ObservableCollection<T> : Collection<T> {}
class KeyedCollection<K, T> : Collection<T> { T this[K k] { get; } IDictionary<K, T> Dictionary { get; } }
