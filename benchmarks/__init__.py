"""Speed beside the fastest peers, in the same run. See docs/performance.md."""
