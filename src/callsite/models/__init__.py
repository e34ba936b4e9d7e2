"""What callsite knows of frameworks: a folder for each. docs/frameworks.md shows how one is written."""
