"""Seeds, chunks, threads, stopping, progress and intervals, for every analysis."""
