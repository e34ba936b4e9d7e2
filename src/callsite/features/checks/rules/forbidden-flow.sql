-- A value gets from a source to a sink that `[[check.forbid_flow]]` keeps apart.
-- help: Keep the value from the sink. `callsite flow SOURCE SINK` shows each step, or what hides the way.
SELECT json_extract(found.value, '$.path') AS path, json_extract(found.value, '$.line') AS line,
       json_extract(found.value, '$.column') AS column,
       json_extract(found.value, '$.message') || coalesce(': ' || nullif(json_extract(ban.value, '$.reason'), ''), '') AS message
FROM json_each(declared('forbid_flow')) ban, json_each(flows(ban.key)) found
