"""The vector kernels, for the other modules of the solver. See walk/walk.h."""
cimport cython
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy


cdef extern from "walk/walk.h" nogil:
    enum:
        WALK_MAX_BUILDS

    int walk_builds(walk_build* found)
    void walk_start(walk_schedule* schedule)
    void walk_work(walk_schedule* schedule, walk_scratch* own, int64_t limit)


cdef walk_build builds[WALK_MAX_BUILDS]
# Those that this processor can run, fastest first.
BUILDS = tuple([builds[i].name.decode() for i in range(walk_builds(builds))])


@cython.no_gc
cdef class Arena:
    def __cinit__(self):
        self.blocks = []

    def __dealloc__(self):
        for block in self.blocks or ():
            free(<void*><size_t>block)

    cdef void* take(self, size_t count, size_t size) except NULL:
        cdef size_t block = <size_t>calloc(count + 64 // size + 1, size)
        if not block:
            raise MemoryError
        self.blocks.append(block)
        return <void*>((block + 63) // 64 * 64)

    cdef void* copy(self, const void* source, size_t size) except NULL:
        return memcpy(self.take(size, 1), source, size)


cdef const walk_build* read_build(object name) except NULL:
    return &builds[<int>BUILDS.index(name)]


cdef void start_schedule(walk_schedule* schedule) noexcept nogil:
    walk_start(schedule)


cdef void work_on(walk_schedule* schedule, walk_scratch* own, int64_t limit) noexcept nogil:
    walk_work(schedule, own, limit)
