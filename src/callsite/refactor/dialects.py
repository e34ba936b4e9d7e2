"""What a rename must know of each family of languages that the graph does not say: its words, and its conventions."""

from __future__ import annotations

import keyword
import re
import unicodedata
from dataclasses import dataclass

from callsite.schema.refusals import Refusal

MAX_NAME_CHARS = 200


@dataclass(frozen=True, slots=True)
class Dialect:
    """Lists of words are separated by spaces. Patterns match a whole name."""

    reserved: str
    marks: str = "$^"
    """A pattern for the characters that a name may have besides those of an identifier."""
    fixed: str = "$^"
    """Names that the language itself looks for. They can be neither given up nor taken."""
    hooks: str = "$^"
    """Names that a runtime, a test runner or a common framework looks for in a module."""
    member_hooks: str = "$^"
    """Those that they look for in a class."""
    protocol: str = ""
    """Members that libraries use on any object that is handed to them."""
    plain_bases: str = ""
    """Outside bases that call no member of a subclass, other than those above."""
    overriding_marks: str = ""
    """A pattern for what must stand before the name of a member that overrides a library's."""
    plain_decorators: str | None = None
    """Decorators that do not publish the name of what they decorate. None if the language's marks all do not."""
    lookup: str = "$^"
    """Looking a member up by a name that is a value. Its groups are the `owner` and the start of the `name`."""
    is_duck_typed: bool = False
    """Whether an object can stand in for one of an unrelated class."""
    merges_kinds: bool = False
    """Whether all that a scope declares under one name is one thing to its users, whatever the kinds."""
    ignores_case: bool = False
    folder_is_scope: bool = False
    case_is_meaning: bool = False
    """Whether a capital changes what a name is, or who can see it."""
    class_names_file: str = ""
    """The suffix of the files that must be named for their class."""

    def check(self, old: str, new: str) -> None:
        """Refuses a new name that is not one, or that would mean something else."""
        bare = re.sub(self.marks, "_", new)
        if not bare.isidentifier() or unicodedata.normalize("NFKC", new) != new or len(new) > MAX_NAME_CHARS:
            raise Refusal("invalid_name", f'"{new[:MAX_NAME_CHARS]}" is not a valid name. Give the new name alone')
        if new == old:
            raise Refusal("invalid_name", f'"{new}" is its name already')
        if (new.lower() if self.ignores_case else new) in self.reserved.split() or re.fullmatch(self.fixed, new):
            raise Refusal("invalid_name", f'"{new}" is reserved in this language')
        if re.fullmatch(self.fixed, old):
            raise Refusal("unsupported", f'the language itself looks for "{old}", so it cannot be renamed')
        if old.startswith("#") != new.startswith("#"):
            raise Refusal("invalid_name", "a rename cannot add or drop the # of a private member")


_OWNER = r"(?P<owner>[\w.$]+(?:\([\w.]*\)|\[__name__\])?)"
_C_WORDS = (
    "auto break case char const continue default do double else enum extern float for goto if inline int long register "
    "restrict return short signed sizeof static struct switch typedef union unsigned void volatile while bool true "
    "false NULL asm typeof alignas alignof and and_eq bitand bitor catch class compl concept const_cast consteval "
    "constexpr constinit co_await co_return co_yield decltype delete dynamic_cast explicit export friend mutable "
    "namespace new noexcept not not_eq nullptr operator or or_eq private protected public reinterpret_cast requires "
    "static_assert static_cast template this thread_local throw try typeid typename using virtual wchar_t xor xor_eq"
)

DIALECTS = {
    "python": Dialect(
        " ".join(keyword.kwlist),
        fixed=r"__\w+__",
        hooks=r"pytest_\w+|pytestmark|pytest_plugins|(set[uU]p|tear[dD]own)_?([mM]odule|function)|load_tests"
        r"|urlpatterns|handler[45]\d\d|application|app_name|Command|Migration|lambda_handler|collect_ignore",
        member_hooks=r"pytest_\w+|(set[uU]p|tear[dD]own)(_method|_class|Class)?|Meta|Config|_[^_]\w*[^_]_"
        r"|process_(view|exception|template_response)",
        protocol="read read1 readinto readline readlines readable write writelines writable seek seekable tell "
        "truncate flush close closed fileno isatty encoding buffer keys items throw send filter format emit find_spec "
        "create_module exec_module fit predict transform _asdict",
        plain_bases="object ABC Generic Protocol NamedTuple TypedDict Enum IntEnum StrEnum Flag IntFlag",
        plain_decorators="wraps cache lru_cache dataclass final override deprecated total_ordering runtime_checkable "
        "unique singledispatch singledispatchmethod no_type_check route get post put patch delete websocket "
        "errorhandler before_request after_request parametrize skip skipif xfail usefixtures filterwarnings asyncio "
        "anyio define frozen atomic login_required receiver pass_context pass_obj",
        lookup=rf"\b(?:(?:get|has|set|del)attr\(\s*{_OWNER}\s*,"
        r"|(?P<whole>(?:globals|locals|vars)\([\w.]*\)|[\w.]+\.__dict__)"
        r"(?:\[|\.get\())\s*(?P<name>)",
        is_duck_typed=True,
        merges_kinds=True,
    ),
    "javascript": Dialect(
        "arguments await break case catch class const continue debugger default delete do else enum eval export "
        "extends false finally for function if implements import in instanceof interface let new null package private "
        "protected public return static super switch this throw true try typeof undefined var void while with yield",
        marks=r"^#|\$",
        fixed="constructor|prototype|__proto__",
        hooks="get(ServerSideProps|StaticProps|StaticPaths)|generate(Metadata|StaticParams)|GET|POST|PUT|PATCH|DELETE",
        member_hooks="toString|toJSON|valueOf|then|ng[A-Z].*",
        protocol="next return throw handleEvent write read close abort start pull cancel transform flush length",
        plain_bases="Object Error",
        lookup=rf"(?:{_OWNER}|\({_OWNER.replace('owner', 'whole')} as [^()]+\))(?:\?\.)?\[\s*(?P<name>)(?![\]\d])",
        is_duck_typed=True,
        merges_kinds=True,
    ),
    "go": Dialect(
        "break case chan const continue default defer else fallthrough for func go goto if import interface map "
        "package range return select struct switch type var _",
        fixed="init|main",
        hooks="Example.*",
        member_hooks="String|GoString|Error|Unwrap|Is|As|ServeHTTP|(Unm|M)arshal[A-Z].*",
        protocol="Read Write Close Seek ReadAt WriteAt ReadFrom WriteTo WriteString ReadByte WriteByte ReadRune Len "
        "Less Swap Push Pop Format Scan Value Set Header WriteHeader Flush Hijack CloseNotify RoundTrip Deadline Done "
        "Err Lock Unlock Open Stat Readdir ReadDir Timeout Temporary Accept Addr Network Handle Enabled LogValue Name "
        "Size Mode ModTime IsDir Sys Sum Reset BlockSize",
        lookup=rf"{_OWNER}\.MethodByName\(\s*(?P<name>)",
        folder_is_scope=True,
        case_is_meaning=True,
    ),
    "jvm": Dialect(
        "abstract assert boolean break byte case catch char class const continue default do double else enum extends "
        "false final finally float for fun goto if implements import in instanceof int interface is long native new "
        "null object package private protected public return short static strictfp super switch synchronized this "
        "throw throws transient true try typealias val var void volatile when while yield _",
        marks=r"\$",
        hooks="main|.*Tests?",
        member_hooks="main|toString|equals|hashCode|clone|finalize|(read|write)(Object|Resolve|Replace)"
        "|serialVersionUID|wait|notify|notifyAll|getClass",
        overriding_marks="public|protected",
        plain_bases="Object Any Serializable Cloneable Record Enum",
        lookup=rf"{_OWNER}\.get(?:Declared)?Method\(\s*(?P<name>)",
        class_names_file=".java",
    ),
    "rust": Dialect(
        "abstract as async await become box break const continue crate do dyn else enum extern false final fn for "
        "gen if impl in let loop macro match mod move mut override priv pub ref return self Self static struct super "
        "trait true try type typeof unsafe unsized use virtual where while yield _",
        hooks="main",
    ),
    "c": Dialect(
        _C_WORDS, fixed="main|operator\\W.*", hooks="PyInit_.*|Java_.*|w?(Win|Dll)Main", protocol="begin end swap get"
    ),
    "csharp": Dialect(
        "abstract as base bool break byte case catch char checked class const continue decimal default delegate do "
        "double else enum event explicit extern false finally fixed float for foreach goto if implicit in int "
        "interface internal is lock long namespace new null object operator out override params private protected "
        "public readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this throw true "
        "try typeof uint ulong unchecked unsafe ushort using virtual void volatile while",
        hooks=".*Controller",
        member_hooks="Main|ToString|Equals|GetHashCode|GetEnumerator|MoveNext|Current|GetAwaiter|Deconstruct"
        "|Dispose(Async)?|Configure(Services)?|InvokeAsync",
        protocol="Add",
        overriding_marks=r"public|override|\.$",
        plain_bases="Object Attribute",
        lookup=rf"{_OWNER}\.Get(?:Method|Property)\(\s*(?P<name>)",
    ),
    "ruby": Dialect(
        "BEGIN END alias and begin break case class def do else elsif end ensure false for if in module next nil not "
        "or redo rescue retry return self super then true undef unless until when while yield",
        marks="[?!]$",
        fixed="initialize|method_missing|respond_to_missing\\?",
        member_hooks="setup|teardown|to_(s|str|a|ary|h|hash|i|proc|json)|inspect|hash|eql[?]|each|coerce|included"
        "|extended|inherited|prepended",
        protocol="read write close flush puts succ call",
        plain_bases="Object StandardError RuntimeError Comparable Enumerable",
        lookup=rf"(?:{_OWNER}\.|(?<![\w.]))(?:(?:public_|__)?send(?:__)?|const_get|method)[( ]\s*(?P<name>)",
        is_duck_typed=True,
        case_is_meaning=True,
    ),
    "php": Dialect(
        "abstract and array as break callable case catch class clone const continue declare default do echo else "
        "elseif empty eval exit extends false final finally fn for foreach function global goto if implements include "
        "instanceof insteadof interface isset list match namespace new null or parent print private protected public "
        "readonly require return self static switch throw trait true try unset use var while xor yield",
        fixed=r"__\w+",
        hooks=".*Test",
        member_hooks="setUp.*|tearDown.*",
        lookup=rf"{_OWNER}(?:->|::)(?P<name>)(?=\{{|\$\w+\()",
        is_duck_typed=True,
        ignores_case=True,
        class_names_file=".php",
    ),
}
