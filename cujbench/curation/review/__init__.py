"""The review of a label: two blind reviewers, an adjudicator and a coordinator."""
