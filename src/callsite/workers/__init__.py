"""Executors, which run a job over batches: in this process, in worker processes, or on a Dask cluster."""
