// Only what gives a type to a later call, or tells overloads apart. A leading `$` marks what Java has no class for.
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

class $boolean {} class $byte {} class $short {} class $char {} class $int {} class $long {} class $float {} class $double {}
abstract class $array<T> implements Iterable<T> { int length; T[] clone(); T get(int i); Iterator<T> iterator(); }
abstract class $operators {
  static int combine(int a, int b); static long combine(long a, long b); static float combine(float a, float b);
  static double combine(double a, double b); static boolean combine(boolean a, boolean b);
  static String combine(String a, Object b); static String combine(Object a, String b); static String combine(String a, String b);
}

class Object {
  boolean equals(Object o); int hashCode(); String toString(); Class<?> getClass(); Object clone(); void finalize();
  void notify(); void notifyAll(); void wait(); void wait(long t); void wait(long t, int n);
}
class Class<T> {
  T cast(Object o); T newInstance(); T[] getEnumConstants(); String getName(); String getSimpleName(); boolean isInstance(Object o);
  ClassLoader getClassLoader(); Class<?> getSuperclass(); Class<?> getComponentType();
}
abstract class Enum<E> implements Comparable<E> {
  String name(); int ordinal(); int compareTo(E o); Class<E> getDeclaringClass(); static <T> T valueOf(Class<T> c, String name);
}
interface Iterable<T> { Iterator<T> iterator(); default void forEach(Consumer<T> f); default Spliterator<T> spliterator(); }
interface Comparable<T> { int compareTo(T o); }
interface Runnable { void run(); }
interface AutoCloseable { void close(); }
interface Cloneable {}
interface Appendable { Appendable append(CharSequence s); Appendable append(char c); Appendable append(CharSequence s, int a, int b); }
interface CharSequence { int length(); char charAt(int i); CharSequence subSequence(int a, int b); String toString(); }
class String implements CharSequence, Comparable<String>, java.io.Serializable {
  static String format(String f, Object... a); static String valueOf(Object o); static String join(CharSequence s, Object... a);
  int length(); char charAt(int i); boolean isEmpty(); boolean isBlank(); int compareTo(String o); int codePointAt(int i);
  int indexOf(Object... a); int lastIndexOf(Object... a); boolean contains(CharSequence s); boolean matches(String s);
  boolean startsWith(Object... a); boolean endsWith(String s); boolean equalsIgnoreCase(String s);
  String substring(int... a); String trim(); String strip(); String toLowerCase(Object... a); String toUpperCase(Object... a);
  String replace(Object a, Object b); String replaceAll(String a, String b); String concat(String s); String repeat(int n);
  String intern(); String formatted(Object... a); String[] split(Object... a); byte[] getBytes(Object... a); char[] toCharArray();
  Stream<String> lines();
}
class StringBuilder implements CharSequence, Appendable {
  StringBuilder append(Object... a); StringBuilder insert(Object... a); StringBuilder reverse(); String substring(int... a);
}
class StringBuffer implements CharSequence, Appendable { StringBuffer append(Object... a); }
class Number implements java.io.Serializable {
  int intValue(); long longValue(); float floatValue(); double doubleValue(); byte byteValue(); short shortValue();
}
class Integer extends Number implements Comparable<Integer> {
  static int MAX_VALUE, MIN_VALUE, SIZE, BYTES; static int parseInt(Object... a); static Integer valueOf(Object... a);
  static String toHexString(int n); static int compare(int a, int b);
}
class Long extends Number implements Comparable<Long> {
  static long MAX_VALUE, MIN_VALUE; static int SIZE, BYTES; static long parseLong(Object... a); static Long valueOf(Object... a);
  static String toHexString(long n); static int compare(long a, long b);
}
class Double extends Number implements Comparable<Double> {
  static double MAX_VALUE, MIN_VALUE, NaN, POSITIVE_INFINITY, NEGATIVE_INFINITY; static double parseDouble(String s);
  static Double valueOf(Object o); static long doubleToLongBits(double d); static long doubleToRawLongBits(double d);
}
class Float extends Number implements Comparable<Float> { static float parseFloat(String s); static Float valueOf(Object o); }
class Short extends Number implements Comparable<Short> { static short MAX_VALUE, MIN_VALUE; }
class Byte extends Number implements Comparable<Byte> { static byte MAX_VALUE, MIN_VALUE; }
class Character implements Comparable<Character> { static char MAX_VALUE, MIN_VALUE; static Character valueOf(char c); char charValue(); }
class Boolean implements Comparable<Boolean> {
  static Boolean TRUE, FALSE; static Boolean valueOf(Object o); static boolean parseBoolean(String s); boolean booleanValue();
}
class Void {}
class Math {
  static int min(int a, int b); static long min(long a, long b); static double min(double a, double b);
  static int max(int a, int b); static long max(long a, long b); static double max(double a, double b);
  static int abs(int a); static long abs(long a); static double abs(double a);
  static double sqrt(double a); static double pow(double a, double b); static double floor(double a); static double ceil(double a);
}
class System {
  static java.io.PrintStream out, err; static java.io.InputStream in; static long nanoTime(); static long currentTimeMillis();
  static String getProperty(String... a); static String getenv(String name); static Map<String, String> getenv();
  static int identityHashCode(Object o);
  interface Logger {
    enum Level { ALL, TRACE, DEBUG, INFO, WARNING, ERROR, OFF }
    String getName(); boolean isLoggable(Level l);
    void log(Level l, ResourceBundle b, String s, Throwable t); void log(Level l, ResourceBundle b, String f, Object... a);
    default void log(Level l, String s); default void log(Level l, Supplier<String> s); default void log(Level l, Object o);
    default void log(Level l, String s, Throwable t); default void log(Level l, Supplier<String> s, Throwable t);
    default void log(Level l, String f, Object... a);
  }
}
class Thread implements Runnable {
  static Thread currentThread(); void run(); void start(); void interrupt(); boolean isInterrupted(); void join(long... a);
  String getName(); void setName(String s); void setDaemon(boolean b); boolean isAlive(); static void sleep(Object... a);
}
class ThreadLocal<T> { T get(); void set(T t); T initialValue(); static <S> ThreadLocal<S> withInitial(Supplier<S> f); }
class Throwable implements java.io.Serializable {
  String getMessage(); String getLocalizedMessage(); Throwable getCause(); Throwable initCause(Throwable t);
  Throwable fillInStackTrace(); void printStackTrace(Object... a); void addSuppressed(Throwable t);
}
class Exception extends Throwable {} class Error extends Throwable {} class RuntimeException extends Exception {}
class InterruptedException extends Exception {} class AssertionError extends Error {} class InternalError extends Error {}
class IllegalArgumentException extends RuntimeException {} class IllegalStateException extends RuntimeException {}
class NullPointerException extends RuntimeException {} class UnsupportedOperationException extends RuntimeException {}
class IndexOutOfBoundsException extends RuntimeException {} class SecurityException extends RuntimeException {}
class NumberFormatException extends IllegalArgumentException {} class ClassCastException extends RuntimeException {}
class ArithmeticException extends RuntimeException {} class ClassNotFoundException extends Exception {}
class ClassLoader {} class Runtime {} class Process {} class ProcessBuilder {} class StackTraceElement {} class Record {}
@interface Override {} @interface Deprecated {} @interface SuppressWarnings {} @interface FunctionalInterface {} @interface SafeVarargs {}
