class Reference<T> { T get(); void clear(); }
class WeakReference<T> extends Reference<T> { WeakReference(T t, Object... queue); }
class SoftReference<T> extends Reference<T> { SoftReference(T t, Object... queue); }
