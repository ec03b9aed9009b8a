"""The amounts and cards in a site's text. The interface is explained in scanning.pxd."""

from oddslib.errors import InputError, quoted

cdef enum:
    MOST_DIGITS = 12
    # Room for a currency sign such as C$, or for a € that was read as three letters.
    LONGEST_SIGN = 9

cdef const char* RANKS = "23456789tjqka"
cdef const char* SUITS = "cdhs"


cdef int64_t hundredths_in(Span span) except -1:
    cdef Span rest = span
    cdef int64_t whole = 0, part = 0
    cdef int digits, group, decimals
    while rest.start < rest.end and rest.start - span.start < LONGEST_SIGN:
        if is_digit(rest.start[0]) or c"," <= rest.start[0] <= c".":
            break
        rest.start += 1
    digits = group = take_digits(&rest, &whole, MOST_DIGITS)
    cdef bint sound = digits > 0, grouped = False
    # Commas part thousands, or in India hundreds of them. A decimal comma is refused.
    while sound and take(&rest, ","):
        sound, grouped = group <= 3, True
        group = take_digits(&rest, &whole, min(3, MOST_DIGITS - digits))
        sound &= group >= 2
        digits += group
    if take(&rest, "."):
        decimals = take_digits(&rest, &part, 2)
        sound &= decimals > 0
        part *= 10 if decimals == 1 else 1
    if not sound or (grouped and group != 3) or rest.start != rest.end:
        raise InputError(
            f"{quoted(text_of(span))} is not an amount such as 1,250 or $0.50, of up to 12 digits "
            "and two decimals."
        )
    return 100 * whole + part


def hundredths(str text not None):
    """An amount such as $1,250.50, in hundredths."""
    cdef bytes data = text.encode("utf-8", "replace")
    cdef const char* start = data
    return hundredths_in(span_of(start, start + len(data)))


cdef inline int take_letter(Span* span, const char* letters, int count) noexcept:
    """The place among `letters` of the next one, in either case, or -1."""
    if span.start == span.end or span.start[0] < c"0":
        return -1
    cdef const char* found = <const char*>memchr(letters, span.start[0] | 32, count)
    span.start += 1
    return found - letters if found else -1


cdef int cards_in(Span span, uint8_t* cards, int most) except -1:
    cdef Span rest = span
    cdef int rank, suit, count = 0
    while rest.start < rest.end:
        if take(&rest, " ") or take(&rest, ","):
            continue
        rank = 8 if take(&rest, "10") else take_letter(&rest, RANKS, 13)
        suit = take_letter(&rest, SUITS, 4)
        if rank < 0 or suit < 0 or count == most:
            raise InputError(f"{quoted(text_of(span))} is not up to {most} cards such as 'As Kd'.")
        cards[count] = 4 * rank + suit
        count += 1
    return count
