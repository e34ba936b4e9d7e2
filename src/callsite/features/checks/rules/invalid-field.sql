-- A note's front matter cannot be read, or a field's value is not of its type.
-- help: Mend the front matter, or give the field a value of the type that the note's type declares.
SELECT path, line, column, message FROM note_problem
UNION ALL
SELECT path, line, column, field || ': there is no file ' || value || ' beside the note'
FROM note_value
WHERE type = 'blob' AND NOT path_exists(rtrim(path, replace(path, '/', '')) || value)
