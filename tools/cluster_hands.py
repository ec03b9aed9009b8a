"""Rebuild the clusters of hold'em hands that learned strategies use. It takes about a minute.

Strategy files number their rows by these clusters, so a change to them needs a new file format.
"""

import numpy as np

from oddslib.learning.clusters import cluster_hands
from oddslib.strategies.buckets import CLUSTERS_FILE

np.savez_compressed(CLUSTERS_FILE, **cluster_hands())
