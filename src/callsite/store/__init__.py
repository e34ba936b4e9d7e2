"""The SQLite index: where its file is, its tables and views, and its transactions."""
