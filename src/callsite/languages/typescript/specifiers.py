"""What the lowering adds to the specifier of an import for the locator to read, and where aliases are declared."""

TYPES_ONLY = "?types"
"""Ends the specifier of an import that wants a JavaScript file's declarations, where it has any, and not its code."""
REQUIRED = "?require"
"""Ends the specifier of a `require`, for which a package may offer other files than for an `import`."""
JSX_RUNTIME = "?jsx"
"""Stands for the module that a compiler imports for JSX, whose `JSX` namespace declares the built-in elements."""

_TOOLS = ("vite", "vitest", "webpack", "rspack", "rollup", "jest", "babel", "svelte", "astro", "nuxt", "vue", "craco")
ALIASING_CONFIGS = (
    *(f"{tool}.config.{suffix}" for tool in _TOOLS for suffix in ("js", "ts", "mjs", "mts", "cjs")),
    "jest.config.json", "babel.config.json", ".babelrc", ".babelrc.js", ".babelrc.json",
)  # fmt: skip
"""The files in which a bundler or a test runner may be told what a specifier stands for."""
