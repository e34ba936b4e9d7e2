"""What differs between two snapshots, and what depends on a change: `diff` and `impact`."""
