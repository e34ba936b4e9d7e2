"""What the graph says of the program's shape: clusters of files, and a process for each entry point."""
