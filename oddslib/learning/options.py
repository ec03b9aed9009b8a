"""The arguments that training and responding share."""

from typing import Annotated

from oddslib.options import Option

MAX_DEALS = 10**10

Players = Annotated[int, Option("How many seats the table has.")]
