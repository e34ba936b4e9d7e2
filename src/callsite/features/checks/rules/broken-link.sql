-- A relative link in a Markdown file leads to no file, or to no heading.
-- help: Point the link at the file or heading where it is now, or remove it.
SELECT l.path, l.line, l.column,
       'the link to ' || l.written || iif(a.outcome = 'missing', ' leads to no file', ' leads to no heading') AS message
FROM link_answer a JOIN page_link l USING (question)
WHERE a.syntax = 'path'
  AND (a.outcome = 'no_heading' OR (a.outcome = 'missing' AND NOT path_exists(a.name)
       -- What lies at the root, and a note, is read where it is and not on a site.
       AND (instr(l.path, '/') = 0 OR l.path IN (SELECT path FROM page_name WHERE kind = 'note') OR NOT may_be_served(a.name))))
