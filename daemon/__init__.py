"""The long-running process that decides when the engine works: on file events and on timers."""
