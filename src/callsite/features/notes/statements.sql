-- The statements of the `notes` stratum, whose tables are declared in `stratum.py`.

-- name: pages_named
SELECT path, kind, note_type FROM page_name WHERE name = ? ORDER BY path;

-- name: anchor
SELECT target FROM page_anchor WHERE path = ? AND anchor = ?;

-- name: file_kind
SELECT object_kind FROM objects WHERE id = ?;

-- name: code_files
SELECT path FROM files WHERE language IS NOT NULL;

-- name: content_hash
SELECT content_hash FROM files WHERE path = ?;

-- name: documents
SELECT path, content_hash FROM files WHERE language IS NULL AND content_hash IS NOT NULL ORDER BY path;

-- name: unread
SELECT unread FROM files WHERE path = ?;

-- name: names_in
SELECT name FROM objects WHERE path = :path AND +object_kind = 'symbol'
UNION ALL SELECT name FROM page_name WHERE path = :path;

-- name: has_answers
SELECT 1 FROM link_answer LIMIT 1;

-- name: relying_on
SELECT question FROM link_reliance WHERE lookup = ?;

-- name: answer
SELECT outcome, target, confidence FROM link_answer WHERE question = ?;

-- name: questions_in
SELECT question FROM page_link WHERE path = ?;

-- name: paths_asking
SELECT DISTINCT path FROM page_link WHERE question = ?;

-- name: is_asked
SELECT 1 FROM page_link WHERE question = ? LIMIT 1;

-- name: forget_in
DELETE FROM ?table WHERE path = ?;

-- name: forget_question
DELETE FROM ?table WHERE question = ?;

-- name: notes
SELECT key, name, note_type, path FROM objects
WHERE stratum = 'notes' AND object_kind = 'note' AND (?1 IS NULL OR note_type = ?1)
ORDER BY name COLLATE NOCASE, path;

-- name: values_of_field
SELECT path, value FROM note_value WHERE field = ?;

-- name: values_in
SELECT field, type, value FROM note_value WHERE path = ? ORDER BY line, column;

-- name: refs_of_field
SELECT l.path, a.target FROM page_link l JOIN link_answer a USING (question) WHERE l.field = ?;

-- name: refs_in
SELECT l.field, l.written, a.outcome, a.target
FROM page_link l JOIN link_answer a USING (question) WHERE l.path = ? AND l.field IS NOT NULL ORDER BY l.line, l.column;

-- name: links_to
SELECT DISTINCT l.path, question FROM link_answer a JOIN page_link l USING (question) WHERE a.target = ?;

-- name: names_asked
SELECT name, target FROM link_answer WHERE target IS NOT NULL;

-- name: code_spans_naming
SELECT l.path, l.line, l.column FROM link_answer a JOIN page_link l USING (question) WHERE a.target = ? AND a.syntax = 'code';

-- name: targets_spelled_with
SELECT target FROM link_answer WHERE instr(name, ? || '.') AND target LIKE 'symbol:%';
