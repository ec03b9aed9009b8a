# Reading a line of UTF-8 text from left to right. A `take` function moves past what it reads, and
# leaves the span alone if that is not there.
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memchr, memcmp, strlen


cdef struct Span:
    const char* start
    const char* end


cdef inline Span span_of(const char* start, const char* end) noexcept:
    cdef Span span
    span.start, span.end = start, end
    return span


cdef inline str text_of(Span span):
    return span.start[: span.end - span.start].decode("utf-8", "replace")


cdef inline bint same(Span one, Span other) noexcept:
    cdef Py_ssize_t size = one.end - one.start
    return size == other.end - other.start and not memcmp(one.start, other.start, size)


cdef inline bint take(Span* span, const char* words) noexcept:
    cdef Py_ssize_t size = strlen(words)
    if span.end - span.start < size or memcmp(span.start, words, size):
        return False
    span.start += size
    return True


cdef inline bint is_just(Span span, const char* words) noexcept:
    return take(&span, words) and span.start == span.end


cdef inline Span take_until(Span* span, char mark) noexcept:
    """Everything before a mark, or else all that is left. The mark stays."""
    cdef const char* found = <const char*>memchr(span.start, mark, span.end - span.start)
    cdef Span taken = span_of(span.start, found if found else span.end)
    span.start = taken.end
    return taken


cdef inline const char* find_last(Span span, const char* words) noexcept:
    cdef Py_ssize_t size = strlen(words), at = span.end - span.start - size
    while at >= 0:
        if span.start[at] == words[0] and not memcmp(span.start + at, words, size):
            return span.start + at
        at -= 1
    return NULL


cdef inline Span trimmed(Span span) noexcept:
    while span.start < span.end and <uint8_t>span.start[0] <= 32:
        span.start += 1
    while span.start < span.end and <uint8_t>(span.end - 1)[0] <= 32:
        span.end -= 1
    return span


cdef inline bint is_digit(char letter) noexcept:
    return c"0" <= letter <= c"9"


cdef inline int take_digits(Span* span, int64_t* number, int most) noexcept:
    """Appends up to `most` digits to `number`, and returns how many there were."""
    cdef int count = 0
    while count < most and span.start < span.end and is_digit(span.start[0]):
        number[0] = 10 * number[0] + span.start[0] - c"0"
        span.start += 1
        count += 1
    return count


# An amount such as $1,250.50 in hundredths. Raises InputError.
cdef int64_t hundredths_in(Span span) except -1
# Cards such as "As Kd". Returns their number. Raises InputError, also for more than `most`.
cdef int cards_in(Span span, uint8_t* cards, int most) except -1
