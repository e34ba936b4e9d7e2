-- Modules import each other as they load, so that the order of loading matters.
-- help: Move what the modules share to a module of its own, or move one import into the function that needs it.
WITH loads AS (
  SELECT r.path, target.path AS target, r.line, r.column,
    -- Where imports are bound before any module runs, only a value that is needed during the loading can be missing.
    importer.language IN ($IMPORTS_RUN_IN_PLACE)
    OR (target.object_kind = 'symbol' AND is_copied(r.path, r.line, r.column))
    OR EXISTS (
      SELECT 1 FROM relations used JOIN objects value ON value.id = used.out_id
      WHERE used.path = r.path AND +value.path = target.path AND used.resolution = 'exact'
        AND used.is_type_only IS NOT 1 AND value.object_kind = 'symbol'
        AND (used.relation_kind = 'extends' AND (SELECT parent_id FROM objects WHERE id = used.in_id) = importer.id
             OR used.relation_kind IN ('calls', 'instantiates', 'references') AND used.in_id = importer.id)
        -- A function that is declared as such is there before its module runs.
        AND (value.symbol_kind IN ('class', 'variable') OR value.symbol_kind = 'function' AND value.signature GLOB 'const *')) AS is_needed
  FROM relations r
    JOIN objects importer ON importer.id = r.in_id
    JOIN objects target ON target.id = r.out_id
  WHERE r.relation_kind = 'imports' AND r.is_type_only IS NOT 1 AND target.path != r.path
    -- An import under a condition is the usual way to break a cycle.
    AND r.start_column = 1
    -- So is one that waits until the module has defined all that it has.
    AND (importer.language NOT IN ($IMPORTS_RUN_IN_PLACE)
         OR r.line < coalesce((SELECT max(start_line) FROM objects WHERE parent_id = importer.id), r.line + 1))
    -- Declarations are never loaded.
    AND NOT is_declaration(r.path)
    -- Elsewhere a compiler either forbids a cycle or makes it harmless.
    AND importer.object_kind = 'file' AND importer.language IN ($IMPORT_ORDER_MATTERS)
    -- A compiler may erase an import that only types use.
    AND (importer.language NOT IN ($ERASES_TYPE_IMPORTS) OR target.symbol_kind IN ('function', 'variable') OR EXISTS (
      SELECT 1 FROM relations used
      WHERE used.out_id = r.out_id AND +used.path = r.path AND used.relation_kind IN ('calls', 'instantiates', 'extends')
        AND target.symbol_kind = 'class'))
)
SELECT json_extract(value, '$[0]') AS path, json_extract(value, '$[1]') AS line, json_extract(value, '$[2]') AS column,
       'import cycle: ' || json_extract(value, '$[3]') AS message
FROM json_each((SELECT cycles(json_group_array(json_array(path, target, line, column, is_needed))) FROM loads))
