"""The statements of the `notes` stratum, by name."""

from callsite.graph.statements import Statements

statement = Statements(__file__, "statements.sql")
