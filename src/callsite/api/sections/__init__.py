"""What features add to the answers of `show`, `refs`, `impact` and `overview`: one module each.

A module has `OPERATIONS`, the names of those that it adds to; `STRATA`, the ones that it reads; and
`section(session, operation, subjects) -> Section | None`. All are imported for each such answer, so they stay light.
"""
