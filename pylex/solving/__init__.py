"""From spans to a result: constraints, evidence, problems, the solver and explanations."""
