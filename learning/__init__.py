"""Arrays in, arrays out: constraints, metrics, clustering and measures. No I/O."""
