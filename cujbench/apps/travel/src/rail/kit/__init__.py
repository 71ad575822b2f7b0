"""What every service is built from. It needs only the standard library."""
