"""One module per operation. `db_path.py` is `callsite db-path`, and `node/create.py` is `callsite node create`."""
