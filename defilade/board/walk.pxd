cimport cython

from defilade.board.board cimport Board


@cython.no_gc
@cython.freelist(4)
cdef class Walk:
    cdef Board board
    cdef bint hexes, paired, grazed
    cdef int width, x, y, x2, y2, along, along2, length, end_x, end_y
    cdef int corners, x0, y0, along0, x1, y1, along1
    cdef int at_x, at_y, at_along, dx, dy, ux, uy, lx, ly, rx, ry, error, run, rise
    # A Line's own. Only a subclass that adds no field can use the free list.
    cdef long long near_top, far_top
    cdef int start_x, start_y
    cdef const unsigned char *table
    cdef bint blocking, counts_edges, from_above

    cdef take(self, Board board)
    cdef void start(self, int ax, int ay, int bx, int by) noexcept
    @cython.final
    cdef void start_on_hexes(self, int ax, int ay, int bx, int by) noexcept
    cdef bint advance(self) noexcept
    @cython.locals(error=cython.longlong, across=long, steps=long, place=long, end=long, right=long, below=long, page=long, rise=long, run=long, sideways=long)
    cdef bint advance_to(self, const unsigned char *table) noexcept
    @cython.final
    cdef inline void skip(self, int across, int down, int error) noexcept
    @cython.locals(across=int, down=int)
    @cython.final
    cdef void advance_on_squares(self) noexcept
    @cython.locals(on_edge=bint, gx=int, gy=int)
    @cython.final
    cdef void advance_on_hexes(self) noexcept
    @cython.final
    cdef void step_on_hexes(self, int sx, int sy) noexcept
    @cython.final
    cdef bint on_board(self, int x, int y) noexcept
    cdef bint stride(self) noexcept
    cdef int check(self, tuple a, tuple b) except -1
    @cython.locals(bx=int, by=int)
    cpdef list crossings(self, tuple a, tuple b, int beyond=*)
    @cython.locals(bx=int, by=int, passed=bint, cells=tuple)
    cpdef list ways(self, tuple a, tuple b, int beyond=*)
    cdef tuple held(self, int ax, int ay, int bx, int by)
    cdef tuple way_by(self, int x, int y)
