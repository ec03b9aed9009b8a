# The Independent Chip Model: each place goes to one of the players who are left, with a chance in
# proportion to their chips.


# Writes each seat's expected prize. `prizes` has one for every place. Seats with no chips take the
# last places, in the order of what they had `before`, and share them where that is equal.
cdef void expected_prizes(
    int seats, const double* stacks, const double* before, const double* prizes, double* values
) noexcept nogil
# Copies amounts from Python and pads them with zeros to MAX_SEATS. Returns their number, or
# raises ValueError.
cdef int read_amounts(object amounts, double* out) except -1
