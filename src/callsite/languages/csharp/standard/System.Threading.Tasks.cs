class Task { static Task CompletedTask; static Task<T> FromResult<T>(T t); Task ConfigureAwait(bool b); }
class Task<T> : Task { T Result { get; } Task<T> ConfigureAwait(bool b); TaskAwaiter<T> GetAwaiter(); }
class TaskAwaiter<T> { T GetResult(); }
struct ValueTask { ValueTask ConfigureAwait(bool b); }
struct ValueTask<T> { T Result { get; } ValueTask<T> ConfigureAwait(bool b); Task<T> AsTask(); }
class TaskCompletionSource<T> { Task<T> Task { get; } }
