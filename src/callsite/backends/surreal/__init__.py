"""The shared store: publishing snapshots to SurrealDB, and reading them there. It needs the `surrealdb` extra."""
