-- The reads of `reads.py`. A statement named for a row's columns is followed by one of the conditions after it.
-- `?*` stands for a batch of values, and `?kinds` for the kinds of relation.

-- name: nodes
SELECT id, key, object_kind, name, coalesce(qualified_name, iif(object_kind IN ('file', 'document'), path, name)),
       coalesce(path, ''), symbol_kind, language, parent_id, coalesce(flags, 0) | iif(is_test, ?test_flag, 0),
       coalesce(name_line, 0), coalesce(name_column, 0), coalesce(start_line, name_line, 0),
       coalesce(end_line, name_line, 0), signature, docstring, package, summary, note_type, note_status,
       owner_id, ancestor_ids, decorators, written_decorators, parameter_types, indifferent_bases
FROM objects

-- name: relations
SELECT relation_kind, in_id, out_id, coalesce(name, ''), coalesce(path, ''), coalesce(line, 0), coalesce(column, 0),
       resolution, confidence, reason, bound_by, static_resolution, weight, workloads, is_type_only, "order", field,
       is_model_made, receiver, filled_parameters, constructor_id, way, detail, manner
FROM (SELECT * FROM relations WHERE relation_kind IN (?kinds))

-- name: open_sites
SELECT relation_kind, in_id, 0, name, path, line, column, NULL, NULL, reason FROM open_sites

-- name: by_id
WHERE id IN (?*)
-- name: by_name
WHERE name IN (?*)
-- name: outside_by_name
WHERE name IN (?*) AND +path IS NULL AND symbol_kind = 'outside'
-- name: outside_of_kind
WHERE path IS NULL AND symbol_kind = 'outside' AND object_kind IN (?*)
-- name: by_path
WHERE path IN (?*)
-- name: by_parent
WHERE parent_id IN (?*)
-- name: by_owner
WHERE owner_id IN (?*)
-- name: by_parent_with_owner
WHERE parent_id IN (?*) AND +owner_id IS NOT NULL
-- name: by_source
WHERE in_id IN (?*)
-- name: by_target
WHERE out_id IN (?*)
-- name: by_kind
WHERE object_kind IN (?*)
-- name: by_kind_in_strata
WHERE stratum IS NOT NULL AND object_kind IN (?*)
-- name: files_between
WHERE path >= ? AND path < ? AND object_kind IN ('file', 'document')

-- name: files_with_words
WHERE object_kind IN ('file', 'document') AND path IN (
  SELECT f.path FROM source_file f LEFT JOIN file_words w ON w.file_id = f.id WHERE w.hashes IS NULL OR ?any)

-- name: locals
SELECT scopes FROM file_locals JOIN source_file ON id = file_id WHERE path = ?;

-- name: names
SELECT DISTINCT name FROM objects WHERE object_kind = 'symbol';

-- name: usage
SELECT r.out_id, r.path, count(*)
FROM objects o CROSS JOIN relations r ON r.out_id = o.id
WHERE (o.path = :path OR (o.path >= :low AND o.path < :high)) AND r.path != o.path
  AND r.relation_kind IN ('calls', 'instantiates', 'references', 'extends', 'implements', 'imports')
  AND r.resolution != 'heuristic' AND (r.resolution != 'overload' OR r.name = o.name)
GROUP BY r.out_id, r.path;

-- name: unread
SELECT path, unread FROM files WHERE unread IS NOT NULL
  AND (language IS NOT NULL OR unread LIKE 'larger than %' OR unread LIKE 'imported without %');

-- name: digests
SELECT path, content_hash FROM files;

-- name: strings
SELECT path, line, text FROM strings WHERE instr(text, ' ') = 0 AND (?any);

-- name: matches
-- A word in a name counts for most. The context, which is the owner and the path, only narrows.
SELECT t.object_id, t.matched, t.line, -bm25(search_text, 6.0, 1.0, 2.0) AS score
FROM search_text t
WHERE search_text MATCH :query
  AND (coalesce(:kind, :language, :glob) IS NULL OR EXISTS (
        SELECT 1 FROM objects o
        WHERE o.id = t.object_id
          AND (:kind IS NULL OR iif(t.matched = 'string', :kind = 'string', :kind IN (o.symbol_kind, o.object_kind)))
          AND (:language IS NULL OR o.language = :language)
          AND (:glob IS NULL OR o.path GLOB :glob OR o.path GLOB :glob || '/*')))
ORDER BY score DESC, t.object_id, t.line LIMIT :limit;
