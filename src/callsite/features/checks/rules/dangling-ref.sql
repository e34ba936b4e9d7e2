-- A note's ref does not name exactly one thing that its field allows.
-- help: Write a selector that names one thing of a kind that the field allows. `callsite search` finds it.
SELECT l.path, l.line, l.column,
       l.field || ': "' || l.written || '" ' || CASE a.outcome
         WHEN 'missing' THEN 'names no note, document, file or symbol'
         WHEN 'ambiguous' THEN 'names several things. Add its class, or write PATH#NAME or note:NAME'
         WHEN 'unfit' THEN 'is not of a kind that this field allows'
         ELSE 'names a heading that is not there'
       END AS message
FROM link_answer a JOIN page_link l USING (question)
WHERE a.outcome != 'found' AND a.syntax = 'ref'
  -- The target may be in a file that is not checked out.
  AND NOT (a.outcome = 'missing' AND is_partial_checkout())
