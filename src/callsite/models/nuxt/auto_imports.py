"""The names that need no import: what the composables and the utilities export, and the libraries' own."""

from __future__ import annotations

import re

from callsite.languages.folders import join
from callsite.languages.typescript.spellings import camel_case
from callsite.models.nuxt.layers import Layer, exported, files_in, inside, layers_with
from callsite.resolve import members
from callsite.resolve.units import Unit, World
from callsite.resolve.values import UNKNOWNS, Outside, Unknown, Values, merge

_MODULE = re.compile(r"(?P<stem>.*?)(?<!\.d)(?<!\.test)(?<!\.spec)\.[cm]?[jt]sx?")
_LIBRARIES = {
    "vue": "computed defineAsyncComponent defineComponent inject markRaw provide reactive readonly ref "
    "resolveComponent shallowReactive shallowRef toRaw toRef toRefs toValue unref "
    "ComputedRef InjectionKey PropType Ref",
    "pinia": "defineStore storeToRefs",
    "nuxt": "$fetch definePageMeta navigateTo useFetch useLazyFetch useNuxtApp useRequestFetch useRouter useState",
}
_LIBRARY_OF = {name: library for library, names in _LIBRARIES.items() for name in names.split()}
"""Only the names that a model speaks for. Any other is outside the project as it stands."""


def auto_import(w: World, unit: Unit, layer: Layer, name: str, want: int) -> Values | None:
    paths = w.memo.get(("nuxt imports", layer.root, is_on_server(layer, unit.path)), _scanned, w, layer, unit.path)
    found = merge([_offered(w, path, name, want) for path in paths])
    if found:
        return found
    if name in _LIBRARY_OF:
        return members.of_values(w, unit, (Outside(_LIBRARY_OF[name]),), name, want)
    # A module or a computed setting may import what any file exports.
    return UNKNOWNS if _has_other_imports(w, layer) else None


def is_on_server(layer: Layer, path: str) -> bool:
    return any(inside(path, folder) is not None for folder in layer.servers)


def default_name(path: str) -> str:
    """Returns the name under which a file's default export is imported."""
    *folders, stem = path.rpartition(".")[0].split("/")
    name = camel_case(re.sub("[._]", "-", folders[-1] if stem == "index" and folders else stem))
    return name[:1].lower() + name[1:]


def _offered(w: World, path: str, name: str, want: int) -> Values:
    """What a library that is exported again may have is left out, since that would be any name at all."""
    unit = w.unit(path)
    own = tuple(each for each in exported(w, unit, name, want) if type(each) is not Unknown)
    return own or (exported(w, unit, "default", want) if default_name(path) == name else ())


def _scanned(w: World, own: Layer, importer: str) -> tuple[str, ...]:
    found = []
    for layer in layers_with(w, own):
        patterns = [join(layer.root, "shared/utils"), join(layer.root, "shared/types")]
        if is_on_server(own, importer):
            patterns += [join(folder, "utils/**") for folder in layer.servers]
            listed = layer.config.entry("nitro").entry("imports").entry("dirs").texts()
            patterns += [join(layer.root, each) for each in listed] + [layer.folder(each) for each in listed]
        else:
            listed = layer.config.entry("imports").entry("dirs").texts()
            stores = layer.config.entry("pinia").entry("storesDirs").texts() or ["stores"]
            patterns += map(layer.folder, ["composables", "utils", *listed, *stores])
        found += [path for pattern in patterns for path in _modules_in(w, pattern)]
    return tuple(dict.fromkeys(found))


def _modules_in(w: World, pattern: str) -> list[str]:
    """A folder stands for the modules at its top. With a wildcard, all that lie below it are taken."""
    folder, star, _ = pattern.partition("*")
    folder = folder.rstrip("/")
    modules = [rest for rest in files_in(w, folder) if _MODULE.fullmatch(rest)]
    return [join(folder, rest) for rest in modules if star or "/" not in rest.replace("/index.", ".", 1)]


def _has_other_imports(w: World, layer: Layer) -> bool:
    imports = layer.config.entry("imports")
    is_listed = not (imports.entry("presets").is_null and imports.entry("imports").is_null)
    is_computed = any(each.text() is None for each in imports.entry("dirs").items() if not each.is_unknown)
    return is_listed or is_computed or w.is_folder(join(layer.root, "modules"))
