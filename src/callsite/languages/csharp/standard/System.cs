// Only what gives a type to a later call, or tells overloads apart. `__element` is what `foreach` yields.
using System.Collections;
using System.Collections.Generic;

class operators {
  static int combine(int a, int b); static long combine(long a, long b); static float combine(float a, float b);
  static double combine(double a, double b); static decimal combine(decimal a, decimal b); static string combine(string a, string b);
}
class Object {
  bool Equals(object o); static bool Equals(object a, object b); int GetHashCode(); string ToString(); Type GetType();
  object MemberwiseClone(); static bool ReferenceEquals(object a, object b);
}
class Array : IList { int Length { get; } static T[] Empty<T>(); }
class Array<T> : Array, IList<T>, IReadOnlyList<T> { T this[int i] { get; } }
class Enum : IConvertible, IComparable { bool HasFlag(Enum e); string ToString(params object[] a); }
class Type { string Name { get; } string FullName { get; } Type BaseType { get; } Type[] GetGenericArguments(); Type[] GetInterfaces(); }
class Attribute {}
class EventArgs {}
interface IDisposable { void Dispose(); }
interface IAsyncDisposable { System.Threading.Tasks.ValueTask DisposeAsync(); }
interface IComparable { int CompareTo(object o); }
interface IComparable<T> { int CompareTo(T o); }
interface IEquatable<T> { bool Equals(T o); }
interface IConvertible {}
interface IServiceProvider { object GetService(Type t); }
class String : IEnumerable<char>, IConvertible, IComparable {
  static string Empty; int Length { get; } char this[int i] { get; }
  static string Format(params object[] a); static string Join(params object[] a); static string Concat(params object[] a);
  static bool IsNullOrEmpty(string s); string Substring(params int[] a); string Trim(params char[] a); string Replace(params object[] a);
  string ToLower(params object[] a); string ToUpper(params object[] a); string ToLowerInvariant(); string ToUpperInvariant();
  string[] Split(params object[] a); char[] ToCharArray(); int IndexOf(params object[] a); bool StartsWith(params object[] a);
}
struct Boolean : IConvertible, IComparable { static Boolean MinValue, MaxValue; static Boolean Parse(params object[] a); string ToString(params object[] a); }
struct Char : IConvertible, IComparable { static Char MinValue, MaxValue; static Char Parse(params object[] a); string ToString(params object[] a); }
struct SByte : IConvertible, IComparable { static SByte MinValue, MaxValue; static SByte Parse(params object[] a); string ToString(params object[] a); }
struct Byte : IConvertible, IComparable { static Byte MinValue, MaxValue; static Byte Parse(params object[] a); string ToString(params object[] a); }
struct Int16 : IConvertible, IComparable { static Int16 MinValue, MaxValue; static Int16 Parse(params object[] a); string ToString(params object[] a); }
struct UInt16 : IConvertible, IComparable { static UInt16 MinValue, MaxValue; static UInt16 Parse(params object[] a); string ToString(params object[] a); }
struct Int32 : IConvertible, IComparable { static Int32 MinValue, MaxValue; static Int32 Parse(params object[] a); string ToString(params object[] a); }
struct UInt32 : IConvertible, IComparable { static UInt32 MinValue, MaxValue; static UInt32 Parse(params object[] a); string ToString(params object[] a); }
struct Int64 : IConvertible, IComparable { static Int64 MinValue, MaxValue; static Int64 Parse(params object[] a); string ToString(params object[] a); }
struct UInt64 : IConvertible, IComparable { static UInt64 MinValue, MaxValue; static UInt64 Parse(params object[] a); string ToString(params object[] a); }
struct Single : IConvertible, IComparable { static Single MinValue, MaxValue; static Single Parse(params object[] a); string ToString(params object[] a); }
struct Double : IConvertible, IComparable { static Double MinValue, MaxValue; static Double Parse(params object[] a); string ToString(params object[] a); }
struct Decimal : IConvertible, IComparable { static Decimal MinValue, MaxValue; static Decimal Parse(params object[] a); string ToString(params object[] a); }
struct IntPtr {} struct UIntPtr {}
struct DateTime : IConvertible { static DateTime Now, UtcNow, MinValue, MaxValue; long Ticks; DateTime ToUniversalTime(); DateTime ToLocalTime(); }
struct DateTimeOffset { static DateTimeOffset Now, UtcNow; DateTime DateTime, UtcDateTime; TimeSpan Offset; }
struct TimeSpan { static TimeSpan Zero; static TimeSpan FromSeconds(double n); static TimeSpan FromMinutes(double n); }
struct Guid { static Guid Empty; static Guid NewGuid(); }
class Uri {}
class Convert {
  static bool ToBoolean(params object[] a); static int ToInt32(params object[] a); static long ToInt64(params object[] a);
  static double ToDouble(params object[] a); static decimal ToDecimal(params object[] a); static string ToString(params object[] a);
}
struct Nullable<T> { T Value { get; } bool HasValue { get; } T GetValueOrDefault(params T[] a); }
class Lazy<T> { Lazy(params Func<T>[] f); T Value { get; } }
class WeakReference<T> { bool TryGetTarget(out T target); }
class Tuple<A, B> { A Item1 { get; } B Item2 { get; } }
struct Span<T> { T this[int i] { get; } T __element(); int Length { get; } Span<T> Slice(params int[] a); }
struct ReadOnlySpan<T> { T this[int i] { get; } T __element(); int Length { get; } ReadOnlySpan<T> Slice(params int[] a); }
class Exception { string Message { get; } Exception InnerException { get; } }
class SystemException : Exception {} class ArgumentException : SystemException {} class InvalidOperationException : SystemException {}
class ArgumentNullException : ArgumentException {} class NotSupportedException : SystemException {}
delegate bool Predicate<T>(T t);
delegate int Comparison<T>(T a, T b);
delegate void EventHandler(object sender, EventArgs e);
delegate void EventHandler<T>(object sender, T e);
delegate R Func<R>();
delegate R Func<A, R>(A a);
delegate R Func<A, B, R>(A a, B b);
delegate R Func<A, B, C, R>(A a, B b, C c);
delegate R Func<A, B, C, D, R>(A a, B b, C c, D d);
delegate void Action();
delegate void Action<A>(A a);
delegate void Action<A, B>(A a, B b);
delegate void Action<A, B, C>(A a, B b, C c);
delegate void Action<A, B, C, D>(A a, B b, C c, D d);
// A tuple's elements may have any names.
struct ValueTuple : dynamic {}
