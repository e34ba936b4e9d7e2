-- No route of the project takes a request, or none has the name that a link asks for.
-- help: Correct the URL or the method, or add the route. If another server answers it, add `callsite: ignore` in a comment.
-- default: off
-- needs: requests
SELECT r.path, r.line, r.column, request_text(r.detail) || ': ' || r.reason AS message
FROM relations r
WHERE r.relation_kind = 'requests' AND r.name = '<undecided>'
  -- A test may ask for what is not there, to see it refused.
  AND NOT (SELECT is_test FROM files WHERE path = r.path)
  AND NOT is_partial_checkout()
  AND has_no_route(r.detail, r.reason)
