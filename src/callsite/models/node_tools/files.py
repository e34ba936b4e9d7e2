"""The paths of the modules that tools load."""

LOADED_FILES = {
    r"[^/]+\.config(\.\w+)?|[^/]+\.conf|\.\w+rc|gulpfile|Gruntfile|knexfile|vitest\.workspace": "a tool's settings",
    r"[^/]+\.stor(y|ies)|\.storybook/[^/]+": "a file that Storybook loads",
    r"\+(page|layout|server)(\.server)?|src/hooks\.(server|client)|src/params/[^/]+": "a file that SvelteKit loads",
    r"gatsby-(node|config|browser|ssr)": "a file that Gatsby loads",
    r"i18n/request": "the file that next-intl loads",
}
"""For a pattern of the end of a path, without its suffix, what such a file is."""
EMAIL_TEMPLATES = r"emails/.*"
"""React Email renders the default export of each, in a package that depends on it."""


def path_pattern(end: str) -> str:
    return rf"(.*/)?({end})\.[cm]?[jt]sx?"
