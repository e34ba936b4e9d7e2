-- An import names a module of the project that is not there, or a name that the module does not have.
-- help: Import the module or the name from where it is now, or restore it.
WITH suspects AS (
  SELECT path, line, column, start_line FROM open_sites
  WHERE relation_kind = 'imports' AND language IN ($CHECKS_IMPORTS)
  UNION ALL
  -- To some locators, a package that has no folder is a library.
  SELECT r.path, r.line, r.column, r.line FROM objects target CROSS JOIN relations r ON r.out_id = target.id
  WHERE target.path IS NULL AND target.language IN ($MISSING_PACKAGE_IS_OUTSIDE)
    AND target.qualified_name LIKE '%/%' AND r.relation_kind = 'imports'
),
judged AS MATERIALIZED (SELECT *, import_problem(path, line, column) AS message FROM suspects)
-- A missing module is one finding, however many names are taken from it.
SELECT path, line, column, message, min(line * 100000 + column) AS first
FROM judged WHERE message IS NOT NULL GROUP BY path, start_line, message
