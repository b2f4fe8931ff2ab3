"""When work runs: file events, timers, signals and systemd."""
