"""Read-only queries that join several tables, for the front ends and for the learner."""
