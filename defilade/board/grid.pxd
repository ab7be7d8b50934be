cimport cython

cdef tuple SQUARE_STEPS, SQUARE_FACINGS, HEX_STEPS, COMPASS


@cython.final
cdef class Grid:
    cdef readonly int width, height
    cdef readonly bint hexes
    cdef readonly tuple facings
    cdef list cells

    cdef bint matches(self, Grid other)
    cpdef bint contains(self, cell) except -1
    @cython.locals(x=int, y=int)
    cpdef int index(self, tuple cell) except -1
    cdef int place(self, int x, int y) except -1
    cdef tuple cell(self, int x, int y)
    cpdef bint share_side(self, tuple a, tuple b)
    cpdef tuple edge(self, tuple a, tuple b)
    cdef long slot_between(self, int ax, int ay, int bx, int by) noexcept
    @cython.locals(ax=int, ay=int, bx=int, by=int, across=cython.longlong, down=cython.longlong)
    cpdef separation(self, tuple a, tuple b)
    @cython.locals(dx=cython.longlong, dy=cython.longlong, fx=cython.longlong, fy=cython.longlong, dot=cython.longlong, stretch=cython.longlong)
    cpdef str arc(self, tuple at, str facing, tuple other)
    @cython.locals(across=cython.longlong, down=cython.longlong)
    cpdef bint spans(self, int ax, int ay, int bx, int by, long long reach) noexcept
    cdef int across(self, int ax, int ay, int bx, int by) noexcept
    cdef int hex_steps(self, int ax, int ay, int bx, int by) noexcept
    @cython.locals(ax=int, ay=int, bx=int, by=int)
    cpdef bint within(self, tuple a, tuple b, int reach)
    @cython.locals(ax=int, ay=int, bx=int, by=int)
    cpdef tuple offset(self, tuple a, tuple b)
    @cython.locals(x=int, y=int, dx=int, dy=int)
    cpdef neighbour(self, tuple cell, int direction)
    @cython.locals(direction=int)
    cpdef list neighbours(self, tuple cell)
    @cython.locals(ax=int, ay=int, bx=int, by=int, dx=int, dy=int, fx=int, fy=int, best=int, score=int)
    cpdef str facing(self, tuple a, tuple b)
    @cython.locals(x=int, y=int, row=int, column=int)
    cpdef list disc(self, tuple centre, int radius)
