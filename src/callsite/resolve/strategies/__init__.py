"""The ways of binding that only some languages have. Each is chosen by one policy in `Rules`, and names no language."""
