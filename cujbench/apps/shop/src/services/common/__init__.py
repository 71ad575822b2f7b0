"""What every service shares: settings, telemetry, HTTP and storage."""
