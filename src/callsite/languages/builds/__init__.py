"""The build tools that divide a repository into modules, each of which sees only those that it depends on."""
