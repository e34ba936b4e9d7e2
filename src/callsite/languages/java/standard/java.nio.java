class Buffer { int remaining(); boolean hasRemaining(); int position(); int limit(); int capacity(); }
class ByteBuffer extends Buffer implements Comparable<ByteBuffer> {
  static ByteBuffer allocate(int n); static ByteBuffer allocateDirect(int n); static ByteBuffer wrap(byte[] b, int... range);
  byte get(); byte get(int i); int getInt(int... i); long getLong(int... i); short getShort(int... i); byte[] array();
  ByteBuffer flip(); ByteBuffer clear(); ByteBuffer duplicate(); ByteBuffer slice(int... range); ByteBuffer asReadOnlyBuffer();
  ByteBuffer put(Object... a); ByteBuffer position(int n); ByteBuffer limit(int n);
}
class CharBuffer extends Buffer implements CharSequence, Appendable { static CharBuffer wrap(Object... a); static CharBuffer allocate(int n); }
