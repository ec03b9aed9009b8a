"""Rebuild the clusters of hold'em hands that learned strategies use. It takes about a minute.

Strategy files number their rows by these clusters, so a change to them needs a new file format.
"""

from oddslib.learning.clusters import cluster_hands
from oddslib.strategies.archives import write_arrays
from oddslib.strategies.buckets import CLUSTERS_FILE

write_arrays(CLUSTERS_FILE, cluster_hands())
