"""The statements of the `search` stratum, by name."""

from callsite.graph.statements import Statements

statement = Statements(__file__, "statements.sql")
