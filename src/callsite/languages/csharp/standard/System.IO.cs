class Stream : IDisposable {} class MemoryStream : Stream { byte[] ToArray(); } class FileStream : Stream {}
class TextReader : IDisposable { string ReadLine(); string ReadToEnd(); } class StringReader : TextReader {} class StreamReader : TextReader {}
class TextWriter : IDisposable {} class StringWriter : TextWriter {} class StreamWriter : TextWriter {}
class BinaryReader : IDisposable {} class BinaryWriter : IDisposable {}
