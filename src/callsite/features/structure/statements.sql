-- The `structure` stratum: its upkeep, and its questions.

-- name: forget_links
DELETE FROM file_link WHERE path = ?;

-- name: add_links
-- To import a name or to list it for export is no link, or a package's facade would tie all its parts together.
INSERT INTO file_link
SELECT r.path, o.path, count(DISTINCT o.id)
FROM relations r CROSS JOIN objects o ON o.id = r.out_id
WHERE r.path = ? AND o.path != r.path AND o.object_kind = 'symbol' AND r.resolution IN ('exact', 'trace_confirmed')
  AND r.relation_kind IN ('calls', 'instantiates', 'references', 'extends', 'implements')
  AND (r.relation_kind != 'references' OR (SELECT object_kind FROM objects WHERE id = r.in_id) = 'symbol')
  AND coalesce(r.stratum, '') NOT IN ('entries', 'requests') -- These change without their file.
GROUP BY o.path;

-- name: links
SELECT l.path, l.target, l.symbols
FROM file_link l CROSS JOIN files user ON user.path = l.path CROSS JOIN files used ON used.path = l.target
WHERE NOT user.is_test AND NOT used.is_test
ORDER BY l.path, l.target;

-- name: communities
SELECT communities FROM file_community WHERE links = ?;

-- name: forget_communities
DELETE FROM file_community;

-- name: add_communities
INSERT INTO file_community VALUES (?, ?);

-- name: forget_steps
DELETE FROM process_step;

-- name: add_step
INSERT INTO process_step VALUES (?, ?, ?);

-- name: objects
SELECT key, object_kind, name, summary FROM objects WHERE stratum = 'structure';

-- name: memberships
SELECT relation_kind, in_id, out_id, resolution, confidence, path, name, line, column, "order"
FROM relations WHERE stratum = 'structure';

-- name: steps
SELECT r.in_id, s.depth, r.path, r.line, r.column, r.resolution, r.confidence
FROM relations r CROSS JOIN process_step s ON s.process = r.out_id AND s."order" = r."order"
WHERE r.out_id = ? AND r.relation_kind = 'member_of'
ORDER BY r."order";
