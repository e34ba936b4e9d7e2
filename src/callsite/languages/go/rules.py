"""Go's policies."""

from callsite.facts.language import BaseOrder, Rules

# The commonest, such as `io.Writer`, are left to `Conventions.common_interfaces`, and their calls stay exact.
_STANDARD_INTERFACES = (
    r"container/heap\.Interface", r"crypto\.(Signer|Decrypter|SignerOpts)",
    r"crypto/cipher\.(AEAD|Block|BlockMode|Stream)",
    r"database/sql\.(Result|Scanner)", r"database/sql/driver\.\w+", r"encoding\.\w+Appender",
    r"encoding/binary\.\w*ByteOrder", r"encoding/gob\.Gob\w+", r"encoding/xml\.(TokenReader|\w+Attr)", r"expvar\.Var",
    r"flag\.(Value|Getter|Flag\.Value)", r"fmt\.(State|ScanState)", r"go/ast\.(Node|Expr|Stmt|Decl|Spec|Visitor)",
    r"go/types\.(Type|Importer|ImporterFrom|Sizes)", r"hash\.(Hash|Hash32|Hash64|XOF|Cloner)",
    r"image\.(Image|PalettedImage|RGBA64Image)", r"image/color\.(Color|Model)", r"image/draw\.(Image|Drawer|Quantizer)",
    r"io\.(ReaderAt|WriterAt|ReaderFrom|WriterTo|LimitedReader\.R)", r"log/slog\.(Handler|Leveler|LogValuer)",
    r"math/rand(/v2)?\.Source(64)?", r"net\.(Error|PacketConn|OpError\.(Err|Addr|Source))",
    r"net/http\.(CloseNotifier|CookieJar|Pusher|(Request|Response)\.Body|Server\.Handler|Client\.(Transport|Jar))",
    r"net/http/httputil\.BufferPool", r"net/rpc\.\w+Codec", r"net/smtp\.Auth", r"mime/multipart\.File",
    r"os\.(Signal|FileInfo|DirEntry|PathError\.Err)", r"os/exec\.Cmd\.Std(in|out|err)", r"runtime\.Error",
    r"sync\.(Locker|Cond\.L)", r"testing\.TB", r"testing/quick\.Generator",
)  # fmt: skip
_TYPE_OF_A_MODULE = r"[^/]+\.[^/]+/[^()]*\.[A-Z]\w*"

RULES = Rules(
    base_order=BaseOrder.BREADTH_FIRST,
    bases_override=False,
    open_types=True,
    structural_interfaces=True,
    static_types=True,
    bounds_fill_variables=True,
    indexing="_at",
    tuple_class="_results",
    outside_results_stay_outside=True,
    possible_interfaces="|".join([*_STANDARD_INTERFACES, _TYPE_OF_A_MODULE]),
)
