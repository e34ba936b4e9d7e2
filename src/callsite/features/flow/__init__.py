"""Value flow: its two strata, and `flow` and `resources`. The solver is in `analysis`."""
