"""Notes and documents: Markdown files that git owns, and the links from them to each other and to code."""
