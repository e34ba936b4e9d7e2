-- A call passes arguments that its target's signature does not take.
-- help: Change the arguments to fit the signature that the message names, or change the signature.
WITH RECURSIVE
calls AS MATERIALIZED (
  SELECT r.path, r.line, r.column, r.in_id, r.out_id, r.arg_count, r.kwarg_names, r.passes_receiver,
         r.start_line, r.end_line, r.receiver, target.qualified_name, target.language, target.path AS target_path
  FROM relations r JOIN objects target ON target.id = r.out_id
  WHERE r.relation_kind IN ('calls', 'instantiates') AND coalesce(r.static_resolution, r.resolution) = 'exact'
    AND r.arg_count IS NOT NULL AND r.has_spread IS NOT 1
    -- A call through a variable may go through a partial application, and a frontend does not say how it is bound.
    AND r.name = target.name AND r.bound_by IS NULL
    AND target.path IS NOT NULL AND target.language IN ($CHECKS_ARGUMENTS)
    AND $is_wanted
    AND (r.passes_receiver IS NOT 1 OR target.language IN ($CHECKS_PASSED_RECEIVER))
    AND target.symbol_kind IN ('function', 'method', 'class')
    -- An allocator that is called by its name is passed its class, and a method that is named on its type a receiver.
    AND NOT (target.flags & $CONSTRUCTOR AND target.flags & $STATIC)
    AND NOT (r.receiver IS 'class' AND target.symbol_kind = 'method' AND NOT target.flags & ($STATIC | $RECEIVER))
),
-- A class is called through its own constructor, or else that of its only base.
makers(target, id) AS (
  SELECT DISTINCT out_id, out_id FROM calls
  UNION
  SELECT m.target, base.out_id FROM makers m CROSS JOIN relations base ON base.in_id = m.id
  WHERE base.relation_kind = 'extends'
    AND NOT EXISTS (SELECT 1 FROM objects WHERE parent_id = m.id AND flags & $CONSTRUCTOR)
    AND (SELECT count(*) FROM relations WHERE in_id = m.id AND relation_kind = 'extends') = 1
    AND NOT EXISTS (SELECT 1 FROM open_sites WHERE in_id = m.id AND relation_kind = 'extends')
),
-- All that a call may run, and so may be written for: overloads, conditional twins and overrides.
bodies(target, id) AS (
  SELECT m.target, twin.id FROM makers m CROSS JOIN objects o ON o.id = m.id
    CROSS JOIN objects twin ON twin.name = o.name AND +twin.path = o.path AND twin.qualified_name = o.qualified_name
  WHERE o.symbol_kind != 'class'
  UNION
  SELECT m.target, o.id FROM makers m CROSS JOIN objects o ON o.parent_id = m.id
    JOIN objects class ON class.id = m.id
  WHERE o.flags & $CONSTRUCTOR AND class.symbol_kind = 'class'
  UNION
  SELECT b.target, r.in_id FROM bodies b CROSS JOIN relations r ON r.out_id = b.id JOIN objects o ON o.id = b.id
  WHERE r.relation_kind = 'overrides' AND NOT o.flags & $CONSTRUCTOR
),
ancestors(target, id) AS (
  SELECT c.out_id, o.parent_id FROM calls c CROSS JOIN objects o ON o.id = c.out_id WHERE c.language IN ($INHERITS_OVERLOADS)
  UNION
  SELECT a.target, base.out_id FROM ancestors a CROSS JOIN relations base ON base.in_id = a.id
  WHERE base.relation_kind IN ('extends', 'implements')
),
-- Each class that is called, with all that it inherits from, where a metaclass can come between the call and the constructor.
lineage(target, id) AS (
  SELECT c.out_id, c.out_id FROM calls c CROSS JOIN objects o ON o.id = c.out_id
  WHERE o.symbol_kind = 'class' AND c.language IN ($DECORATORS_REWRAP)
  UNION
  SELECT l.target, base.out_id FROM lineage l CROSS JOIN relations base ON base.in_id = l.id
  WHERE base.relation_kind = 'extends'
),
unknown AS MATERIALIZED (
  -- A library's class, the root class or an annotation processor may have an overload that fits.
  SELECT target FROM ancestors a CROSS JOIN objects o ON o.id = a.id WHERE o.path IS NULL
  UNION
  SELECT c.out_id FROM calls c CROSS JOIN objects o ON o.id = c.out_id
  WHERE c.language IN ($INHERITS_OVERLOADS)
    AND (is_root_method(c.language, o.name) OR (o.symbol_kind = 'class' AND o.decorators IS NOT NULL))
  UNION
  -- A decorator or a metaclass can change what is taken.
  SELECT target FROM lineage l CROSS JOIN objects o ON o.id = l.id
  WHERE o.signature LIKE 'class %metaclass%'
  UNION
  SELECT target FROM (SELECT * FROM makers UNION ALL SELECT * FROM bodies) part
    CROSS JOIN objects o ON o.id = part.id
  WHERE o.language IN ($DECORATORS_REWRAP) AND is_rewrapped(o.language, o.decorators)
),
signatures AS MATERIALIZED (
  SELECT b.target, json_group_array(as_called(o.language, o.parameters, o.parameter_types)) AS lists
  FROM bodies b CROSS JOIN objects o ON o.id = b.id
  WHERE b.target NOT IN unknown
  GROUP BY b.target
),
judged AS MATERIALIZED (
  SELECT c.*, misfit(s.lists, c.language, c.arg_count, c.kwarg_names, c.passes_receiver) AS problem
  FROM calls c JOIN signatures s ON s.target = c.out_id
),
suspects AS MATERIALIZED (SELECT * FROM judged WHERE problem IS NOT NULL),
-- The calls that may pass an object which lacks a property. An element of markup is one.
elements AS MATERIALIZED (
  SELECT r.path, r.line, r.column, r.start_line, r.end_line, target.language, target.qualified_name,
         missing_properties(r.path, r.line, r.column, target.path, target.qualified_name) AS problem
  FROM relations r JOIN objects target ON target.id = r.out_id
  WHERE r.relation_kind = 'calls' AND r.resolution = 'exact' AND (r.has_spread IS 1 OR r.arg_count > 0) AND $is_wanted
    AND r.name = target.name AND r.bound_by IS NULL AND target.symbol_kind IN ('function', 'method')
    AND target.path IS NOT NULL AND target.language IN ($CHECKS_ARGUMENTS)
),
-- The function that holds a suspect, and those around it.
around(caller, id) AS (
  SELECT in_id, in_id FROM suspects
  UNION
  SELECT a.caller, holder.id FROM around a CROSS JOIN objects o ON o.id = a.id JOIN objects holder ON holder.id = o.parent_id
  WHERE holder.symbol_kind IN ('function', 'method')
),
-- The class that each suspect calls or calls a method of, with all that it inherits from.
above(target, id) AS (
  SELECT s.out_id, CASE o.symbol_kind WHEN 'class' THEN o.id ELSE o.parent_id END
  FROM suspects s CROSS JOIN objects o ON o.id = s.out_id WHERE s.language IN ($DECORATORS_REWRAP)
  UNION
  SELECT a.target, base.out_id FROM above a CROSS JOIN relations base ON base.in_id = a.id
  WHERE base.relation_kind = 'extends'
),
-- The class of each suspect on `super`, and its subclasses.
below(caller, id) AS (
  SELECT s.in_id, o.parent_id FROM suspects s CROSS JOIN objects o ON o.id = s.in_id WHERE s.receiver = 'super'
  UNION
  SELECT b.caller, sub.in_id FROM below b CROSS JOIN relations sub ON sub.out_id = b.id WHERE sub.relation_kind = 'extends'
)
SELECT path, line, column, qualified_name || ' ' || problem AS message
FROM elements WHERE problem IS NOT NULL AND NOT is_unchecked(path, start_line, end_line, language)
UNION ALL
SELECT path, line, column, qualified_name || ' ' || problem AS message
FROM suspects s
WHERE NOT has_other_signature(target_path, qualified_name)
  AND NOT is_unchecked(path, start_line, end_line, language)
  AND NOT EXISTS (SELECT 1 FROM relations r CROSS JOIN objects o ON o.id = r.out_id
                  WHERE r.in_id = s.in_id AND +r.line BETWEEN s.start_line AND s.end_line
                    AND o.path IS NOT NULL AND is_unchecked_variable(o.language, o.signature))
  -- Code may replace what runs, or assign new defaults to a function that it has as a value.
  AND NOT EXISTS (SELECT 1 FROM bodies b CROSS JOIN objects o ON o.id = b.id
                  WHERE b.target = s.out_id
                    AND (may_be_replaced(o.language, o.path, o.qualified_name, s.path)
                      OR (assigns_signatures(o.language)
                        AND EXISTS (SELECT 1 FROM relations WHERE out_id = o.id AND relation_kind = 'references'))))
  -- A base's hook, a metaclass or a class's decorator may rewrap any method of the class.
  AND NOT EXISTS (SELECT 1 FROM above a CROSS JOIN objects class ON class.id = a.id
                  WHERE a.target = s.out_id AND class.symbol_kind = 'class'
                    AND (may_rewrap_methods(class.language, class.signature, class.decorators)
                      OR EXISTS (SELECT 1 FROM objects WHERE parent_id = a.id AND is_subclass_hook(language, name))))
  -- A library's metaclass may look one of a class's constants up by its value, as an enum's does.
  AND NOT (s.arg_count = 1 AND coalesce(s.kwarg_names, '') = ''
    AND EXISTS (SELECT 1 FROM objects WHERE parent_id = s.out_id AND symbol_kind = 'field' AND NOT flags & $ON_INSTANCE)
    AND EXISTS (SELECT 1 FROM lineage l CROSS JOIN objects base ON base.id = l.id
                WHERE l.target = s.out_id AND base.path IS NULL))
  -- Code that names TypeError may be making the call to see it fail.
  AND NOT EXISTS (SELECT 1 FROM around a CROSS JOIN relations r ON r.in_id = a.id
                  WHERE a.caller = s.in_id AND +r.name = 'TypeError' AND r.relation_kind = 'references')
  -- In a subclass with several bases, `super` may lead to another of them.
  AND NOT (s.receiver IS 'super' AND EXISTS (
    SELECT 1 FROM below b CROSS JOIN objects caller ON caller.id = b.caller
    WHERE b.caller = s.in_id AND b.id != caller.parent_id
      AND (SELECT count(*) FROM relations WHERE in_id = b.id AND relation_kind = 'extends') > 1))
