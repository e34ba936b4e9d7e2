-- An import names a module of the project that is not there, or a name that the module does not have.
SELECT path, line, column,
       iif(reason = 'import was not found', 'the import of "' || name || '" is not found in the project',
           '"' || name || '" is not in the module that it is imported from') AS message
FROM open_sites
WHERE relation_kind = 'imports' AND reason IN ('import was not found', 'receiver''s type has no such member')
  AND import_must_resolve(path, language, start_line, end_line)
