"""The names of the files that Nuxt reads."""

SCRIPT = r"\.(?:vue|[cm]?[jt]sx?)"
