"""Freeze a failed user journey, serve it to any agent, and grade the diagnosis."""
