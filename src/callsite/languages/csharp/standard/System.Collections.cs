using System.Collections.Generic;

interface IEnumerator { object Current { get; } bool MoveNext(); void Reset(); }
interface IEnumerable { IEnumerator GetEnumerator(); IEnumerable<R> Cast<R>(); IEnumerable<R> OfType<R>(); }
interface ICollection : IEnumerable { int Count { get; } }
interface IList : ICollection {}
interface IDictionary : ICollection {}
