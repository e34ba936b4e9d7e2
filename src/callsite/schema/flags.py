"""The marks that a symbol can carry. The query path reads them, so this imports nothing."""


class Flag:
    """Bits of `Definition.flags`."""

    STATIC = 1
    """Reached through the class, with no instance."""
    EXPORTED = 2
    """Part of its module's public face. Wildcard imports take only these."""
    PRIVATE = 4
    """Overrides nothing, and is overridden by nothing."""
    RECEIVER = 8
    """Its first parameter is the receiver (Python's `self` and `cls`, Rust's `self`)."""
    DECLARATION = 16
    """An overload signature or a prototype: it types a call, but a body of that name is the target."""
    CONSTRUCTOR = 32
    ABSTRACT = 64
    TEST = 128
    """A test, or code that exists only for tests, whatever its file is called."""
    ON_INSTANCE = 256
    """A field that methods assign on the receiver, so that its bases' values for it count too."""
    SETTER = 512
    """The writing half of a property."""
    PREDICATE = 1024
    """A type guard: it returns a boolean, and `proves` is the type that it proves of its first argument."""
    OPEN = 2048
    """A class that may have members which the source does not show."""
    CONSTANT = 4096
    """A variable or field that is never assigned again, so that calling it calls its value, whatever its type."""
    IMPLIED = 16384
    """A method that the compiler writes, such as a getter. Its calls point at its `implied_by`."""
    CONVERTS = 32768
    """A class that declares implicit conversions, so that an argument of another type may fit it."""
    CONDITIONAL = 65536
    """A function or a macro that some builds lack. In records it has the bit of `OPEN`."""
    HEADER = 131072
    """A file that is included as text, and so sees what its includers do."""
    DOCUMENTED = 1 << 27
    """A member that only a comment describes. It has a type, and something else provides it."""
    EXAMPLE = 1 << 24
    """Part of an example in documentation, which may show a mistake on purpose."""
