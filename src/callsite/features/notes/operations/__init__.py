"""Write and read notes: decisions, tasks and topics that point at code."""
