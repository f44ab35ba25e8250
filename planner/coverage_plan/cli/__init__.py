"""The `coverage-plan` command line. It only wires the stages together."""
