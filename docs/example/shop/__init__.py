"""The small project that the manual's examples are run on."""
