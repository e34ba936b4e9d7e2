"""Entry points: the commands, routes and tools that frameworks and manifests declare.

Every framework builds a tree of *nodes*: applications, routers and groups, with entry points among them. `patterns`
is the form in which `frameworks` say which calls build that tree, `matching` reads one file's calls into `statements`
about it, and `composing` joins the statements of all files into full names.
"""
