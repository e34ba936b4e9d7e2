"""Facts to relations. Nothing here asks which language a file is in: what differs is a policy in `Rules`.

The modules are mutually recursive, as inference is, so they import each other whole.
"""
