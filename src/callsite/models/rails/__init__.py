"""The model of Rails' macros. They define and name methods, so it takes part in lowering and has no hooks.

Gems use these macros too, on classes with no base in Rails, so they are known by their names alone.
"""

LANGUAGE = "ruby"
