"""The checks of real bugs, whose answer is lines of a large source that others wrote."""
