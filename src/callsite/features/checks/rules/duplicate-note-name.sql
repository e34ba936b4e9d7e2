-- Two notes have one name, so that a link cannot tell them apart.
-- help: Rename one of the two notes, and the links that mean it.
SELECT path, 1 AS line, 1 AS column, 'this note has the same name as ' || first AS message
FROM (SELECT path, min(path) OVER (PARTITION BY name) AS first FROM page_name WHERE kind = 'note')
WHERE path != first
