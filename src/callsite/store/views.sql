-- What readers see. Columns are the fields of the record types in `schema/records.py`, and vocabularies are words.
-- A list, such as `kwarg_names`, is joined by tabs. A flag is 1, or else 0 or NULL.

-- Every node. Indexed by id, name, path, parent_id and stratum.
CREATE VIEW objects AS
SELECT o.id, coalesce(o.key, 'symbol:' || o.path || '#' || o.qualified_name || ':' || o.symbol_kind) AS key,
       o.object_kind, $object_columns, o.stratum
FROM code_object o;

-- Every bound or outside site, with what frontends and traces have laid over it.
-- Indexed by in_id, out_id, name, path and stratum. `confidence_rank` is 0 for the surest.
CREATE VIEW relations AS
SELECT r.rowid AS row, f.path, $relation_columns, r.confidence AS confidence_rank, r.stratum
FROM code_relation r LEFT JOIN source_file f ON f.id = r.file_id
WHERE r.hidden_by IS NULL;

-- Every site whose targets are not all known. Indexed by name, in_id and path.
CREATE VIEW open_sites AS
SELECT s.rowid AS row, f.path, f.language, s.neighbourhood, $open_site_columns
FROM open_site s JOIN source_file f ON f.id = s.file_id
WHERE s.hidden_by IS NULL;

-- `contains` and `defines`, which follow from each object's parent and so take no space.
CREATE VIEW containment AS
SELECT CASE parent.object_kind WHEN 'file' THEN 'defines' ELSE 'contains' END AS relation_kind,
       parent.id AS in_id, o.id AS out_id, o.path, o.name, o.name_line AS line, o.name_column AS column,
       o.start_line, o.start_column, o.end_line, o.end_column
FROM code_object o JOIN code_object parent ON parent.id = o.parent_id;

-- A `neighbourhood` is a family of languages in its high 32 bits, and a folder in its low ones.
-- The cap on namesakes is tested for the site and for the symbol alike, so that whichever a query starts from is
-- dropped before the join multiplies it.
CREATE VIEW near_guesses AS
SELECT s.*, o.id AS out_id, o.symbol_kind, 'same_module' AS confidence, $same_module_rank AS confidence_rank
FROM open_sites s JOIN code_object o ON o.name = s.name AND o.neighbourhood = s.neighbourhood
WHERE NOT EXISTS (SELECT 1 FROM code_object n WHERE n.name = s.name AND n.neighbourhood = s.neighbourhood
                  LIMIT 1 OFFSET $max_namesakes)
  AND NOT EXISTS (SELECT 1 FROM code_object n WHERE n.name = o.name AND n.neighbourhood = o.neighbourhood
                  LIMIT 1 OFFSET $max_namesakes);

CREATE VIEW far_guesses AS
SELECT s.*, o.id AS out_id, o.symbol_kind, 'fuzzy_name' AS confidence, $fuzzy_name_rank AS confidence_rank
FROM open_sites s JOIN code_object o
  ON o.name = s.name AND o.neighbourhood >> 32 = s.neighbourhood >> 32 AND o.neighbourhood != s.neighbourhood
WHERE NOT EXISTS (SELECT 1 FROM code_object n WHERE n.name = s.name LIMIT 1 OFFSET $max_namesakes)
  AND NOT EXISTS (SELECT 1 FROM code_object n WHERE n.name = o.name LIMIT 1 OFFSET $max_namesakes);

-- The heuristic relations: each open site, joined to the symbols of its name that it is not known to reach.
-- Indexed by in_id, out_id, name and path, when they are compared with a constant or a parameter.
CREATE VIEW guesses AS
SELECT CASE WHEN relation_kind = 'calls' AND symbol_kind = 'class' THEN 'instantiates' ELSE relation_kind END
         AS relation_kind,
       in_id, out_id, '$heuristic' AS resolution, confidence, confidence_rank, path, name, line, column,
       start_line, start_column, end_line, end_column, arg_count, kwarg_names, reason
FROM (SELECT * FROM near_guesses UNION ALL SELECT * FROM far_guesses) g
WHERE CASE
        WHEN relation_kind = 'calls' THEN symbol_kind IN ('function', 'method', 'class', 'macro')
        WHEN relation_kind IN ('instantiates', 'extends', 'implements') THEN symbol_kind IN ('class', 'interface', 'type')
        ELSE 1
      END
  AND NOT EXISTS (SELECT 1 FROM code_relation r
                  WHERE r.in_id = g.in_id AND +r.out_id = g.out_id AND r.line = g.line AND r.column = g.column
                    AND r.hidden_by IS NULL);

-- Every file that counts, binary ones too. `language` is NULL for what is not code. `unread` is the reason why the
-- file was skipped or, if it was not skipped, why it was parsed only in part.
CREATE VIEW files AS
SELECT path, language, content_hash, is_test, is_skipped, unread FROM source_file;

-- String literals. Each part that is filled in at run time is U+FFFC.
CREATE VIEW strings AS
SELECT f.path, s.line, s.column, s.text FROM string_literal s JOIN source_file f ON f.id = s.file_id;
