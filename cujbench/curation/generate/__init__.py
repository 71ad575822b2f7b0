"""New scenarios, from templates or from a model, toward targets of coverage."""
