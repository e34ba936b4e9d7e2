-- Code uses what `[[check.forbid]]` says it must not.
-- help: Remove the use, or change the `[[check.forbid]]` in callsite.toml that forbids it.
WITH uses AS (
  SELECT r.path, r.line, r.column, r.relation_kind = 'imports' AS is_import, ban.key AS ban,
         coalesce(target.path, target.qualified_name) AS target, target.package, json_extract(ban.value, '$.reason') AS reason
  FROM json_each(declared('forbid')) ban
    CROSS JOIN files f
    CROSS JOIN relations r ON r.path = f.path
    JOIN objects target ON target.id = r.out_id
  WHERE covers(json_extract(ban.value, '$.from'), f.path)
    AND r.relation_kind IN ('imports', 'calls', 'instantiates', 'references', 'extends', 'implements')
    AND coalesce(r.static_resolution, r.resolution) = 'exact'
    -- A value that is handed in is no dependency, so only a name that the file itself spells counts.
    AND (r.relation_kind = 'imports' OR r.name = target.name)
    AND CASE WHEN target.path IS NULL THEN is_within(json_extract(ban.value, '$.to'), target.qualified_name, target.package)
        ELSE target.path != r.path AND covers(json_extract(ban.value, '$.to'), target.path) END
)
-- The imports say it once. Uses are listed only for a file that needs no import for them.
SELECT path, line, column, 'must not depend on ' || target || coalesce(': ' || nullif(reason, ''), '') AS message
FROM (SELECT *, max(is_import) OVER (PARTITION BY path, ban) AS has_import FROM uses)
WHERE is_import OR NOT has_import
