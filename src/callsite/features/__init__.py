"""One folder for each feature, with its stratum, tables, SQL, results, text and operations."""
