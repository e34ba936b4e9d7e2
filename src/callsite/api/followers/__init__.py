"""What else must change when something is renamed. Each module here has one or both of:

begin(session, chosen: list[Node], new_name: str) -> Rename | None
    Plans the rename of a kind of object that is no symbol. None leaves the selection to others.
follow(session, rename: Rename) -> None
    Adds its own edits and moves to `rename.plan`, for whatever is in `rename.renamed`.
"""
