"""Entry points: the commands, routes and tools that frameworks and manifests declare.

Every framework builds a tree of *nodes*: applications, routers and groups, with entry points among them. Its model says
which calls build that tree, in the form of `models.patterns`. `reader` turns one file's calls into `statements` about
the tree, and `composition` joins the statements of all files into full names. `model_routes` adds the routes that a
model works out by itself, as from a file's place.
"""
