-- A wiki link has no target yet, or has several.
-- help: Write the note that the link names, or make the link name exactly one.
-- default: off
SELECT l.path, l.line, l.column,
       '"' || l.written || '" ' || iif(a.outcome = 'ambiguous', 'names several things', 'has no target') AS message
FROM link_answer a JOIN page_link l USING (question)
WHERE a.outcome != 'found' AND a.syntax = 'parsed'
  -- The target may be in a file that is not checked out.
  AND NOT (a.outcome = 'missing' AND is_partial_checkout())
