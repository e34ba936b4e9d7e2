-- The `search` stratum: its upkeep, its one question, and what a publish reads of it.

-- name: forget_file
DELETE FROM search_file WHERE path = ? RETURNING id;

-- name: forget_texts
DELETE FROM search_text WHERE rowid >= ? AND rowid < ?;

-- name: add_file
INSERT INTO search_file (path) VALUES (?);

-- name: add_text
INSERT INTO search_text (rowid, name, context, body, matched, object_id, line) VALUES (?, ?, ?, ?, ?, ?, ?);

-- name: objects
SELECT id, object_kind, name, coalesce(qualified_name, name), docstring, start_line, end_line
FROM objects WHERE path = ? AND object_kind IN ('file', 'document', 'symbol')
ORDER BY start_line, end_line DESC, start_column;

-- name: strings
SELECT line, group_concat(text, ' ') FROM strings WHERE path = ? AND length(text) >= ? GROUP BY line;

-- name: open_places
CREATE VIRTUAL TABLE IF NOT EXISTS temp.search_place USING fts5vocab(main, search_text, instance);

-- name: lengths
SELECT doc, count(*) FROM temp.search_place GROUP BY doc;

-- name: texts_by_path
SELECT t.rowid, t.object_id, t.matched, t.line
FROM search_text t JOIN search_file f ON f.id = t.rowid >> ? ORDER BY f.path, t.rowid;

-- name: places
SELECT term, doc, col, offset FROM temp.search_place ORDER BY term;
