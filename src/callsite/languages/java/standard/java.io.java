interface Serializable {}
interface Closeable extends AutoCloseable { void close(); }
interface Flushable { void flush(); }
class InputStream implements Closeable { int read(); int read(byte[] b); int read(byte[] b, int at, int n); byte[] readAllBytes(); }
class OutputStream implements Closeable, Flushable { void write(int b); void write(byte[] b); void write(byte[] b, int at, int n); }
class Reader implements Closeable { int read(); int read(char[] c); int read(char[] c, int at, int n); }
class Writer implements Appendable, Closeable, Flushable {}
class FilterInputStream extends InputStream { InputStream in; } class FilterOutputStream extends OutputStream { OutputStream out; }
class FileInputStream extends InputStream {} class FileOutputStream extends OutputStream {}
class ByteArrayInputStream extends InputStream {} class ByteArrayOutputStream extends OutputStream { byte[] toByteArray(); int size(); }
class BufferedInputStream extends FilterInputStream {} class BufferedOutputStream extends FilterOutputStream {}
class PrintStream extends FilterOutputStream implements Appendable {}
class InputStreamReader extends Reader {} class StringReader extends Reader {} class BufferedReader extends Reader { String readLine(); }
class OutputStreamWriter extends Writer {} class StringWriter extends Writer {} class PrintWriter extends Writer {} class BufferedWriter extends Writer {}
class File implements Serializable, Comparable<File> {
  String getName(); String getPath(); String getAbsolutePath(); File getParentFile(); long length(); java.nio.file.Path toPath();
}
class IOException extends Exception {} class EOFException extends IOException {} class FileNotFoundException extends IOException {}
class UncheckedIOException extends RuntimeException { IOException getCause(); }
