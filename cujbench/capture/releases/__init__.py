"""A real bug as two releases: installing them, and finding the lines that the fix needed."""
