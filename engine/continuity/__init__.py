"""The ConstraintChecker and its findings."""
