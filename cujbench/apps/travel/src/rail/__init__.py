"""The services of Northline."""
