"""Requests: the calls and links that ask for a route, joined to the routes that take them.

A model says which calls are a client's, in the form of `models.clients`. `tracer` follows a call's arguments back to
where they are written, `strings` puts their text together, and `recogniser` makes requests of them. `wrappers` does
that again for each caller of a function whose parameters they rest on. `matching` finds each request's routes, and
`placing` chooses the site that stands for it.
"""
