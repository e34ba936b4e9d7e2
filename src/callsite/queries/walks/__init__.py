"""Walks of several steps: `trace`, `path`, and the dependents that `impact` lists."""
