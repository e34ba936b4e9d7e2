"""Commands that only make sense on a command line, such as servers. They are declared as operations are."""
