"""The statements of the `structure` stratum, by name."""

from callsite.graph.statements import Statements

statement = Statements(__file__, "statements.sql")
