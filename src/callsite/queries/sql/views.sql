-- What `callsite sql` offers besides the views of the store.

-- name: edges
CREATE TEMP VIEW IF NOT EXISTS edges AS
SELECT r.relation_kind,
       coalesce(a.qualified_name, a.path, a.name) AS source, a.key AS source_key, a.is_test AS source_is_test,
       coalesce(b.qualified_name, b.path, b.name) AS target, b.key AS target_key, b.path AS target_path,
       r.path, r.line, r.column, r.resolution, r.confidence
FROM relations r JOIN objects a ON a.id = r.in_id JOIN objects b ON b.id = r.out_id;
