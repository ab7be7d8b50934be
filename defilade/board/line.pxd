cimport cython

from defilade.board.walk cimport Walk


@cython.final
@cython.no_gc
cdef class Line(Walk):
    cdef inline void aim(self, int ax, int ay, int a_tall, int bx, int by, int b_tall) noexcept
    @cython.locals(index=long)
    cdef inline int kind(self, int x, int y) noexcept
    @cython.locals(index=long)
    cdef inline int level(self, int x, int y) noexcept
    cdef inline long long excess(self, int top, int along) noexcept
    cdef inline bint blocks(self, int x, int y, int along) noexcept
    cdef bint blocked(self, int ax, int ay, int a_tall, int bx, int by, int b_tall) noexcept
    @cython.locals(above=bint)
    cdef inline int intervening(self, const unsigned char *table, int x, int y, int along) noexcept
    @cython.locals(worst=int, value=int)
    cdef int worst(self, const unsigned char *table, int ax, int ay, int a_tall, int bx, int by, int b_low) noexcept
    @cython.locals(worst=int, value=int, going=bint, own=bint)
    cdef int worst_with_edges(self, const unsigned char *table, bint blocking, bint last_edges) noexcept
    cdef inline int in_cell(self, int x, int y, int along) noexcept
    @cython.locals(top=int)
    cdef inline int on_edge(self, int ax, int ay, int bx, int by, int alongs) noexcept
    cdef int by_way_of(self, int x, int y, int along) noexcept
    cpdef bint is_open(self, tuple a, int a_tall, tuple b, int b_tall)
    cpdef bint reaches_edge(self, tuple a, int a_tall, tuple b, int b_tall)
    cpdef int concealment(self, tuple a, int a_tall, tuple b, bint blast=*, int b_low=*) except -1
    cpdef list shelters(self, tuple a, int a_tall, tuple b, int b_low=*)
    @cython.locals(counts=bint, overlooked=bint, kind=int, ground=int)
    cdef tuple shelter(self, int x, int y, int along)
    @cython.locals(going=bint)
    cdef list shelters_with_edges(self)
    @cython.locals(last=bint)
    cdef list screen(self, int ax, int ay, int bx, int by, int alongs)
    cdef list shelters_by(self, int x, int y, int along)
