"""The parts from which answers are written as text, Markdown and SARIF."""
