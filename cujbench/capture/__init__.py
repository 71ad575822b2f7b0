"""Capture: run an app, break it, drive a journey through it, and freeze what was observed."""
