from typing import Any

from numpy.typing import NDArray

from oddslib._ext.engine.strategy import Discarder
from oddslib._ext.strategies.buckets import CardBuckets
from oddslib.engine.rules import Setup

def deal_batch(
    setup: Setup,
    count: int,
    seed: int,
    card_buckets: CardBuckets,
    detail: int,
    discarder: Discarder,
    responder: int,
    frozen: Discarder,
) -> tuple[NDArray[Any], ...]: ...
