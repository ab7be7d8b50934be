cimport cython

from defilade.board.board cimport Board
from defilade.board.troops cimport Piece, Troops


@cython.final
@cython.no_gc
cdef class Search:
    cdef Board board
    cdef int budget, start_x, start_y, goal_x, goal_y, left, top, columns, rows, ring, waiting
    cdef bint aimed, hexes
    cdef int width, links, backlinks, parents, marks, heads
    cdef int[::1] work

    @cython.locals(piece=Piece, mover=Piece)
    cdef int lay_out(self, Troops troops, str unit) except -1
    cdef inline int node(self, int x, int y) noexcept
    cdef inline int estimate(self, int x, int y) noexcept
    cdef inline int price(self, int x, int y, int nx, int ny) noexcept
    cdef inline void push(self, int node, int bucket) noexcept
    cdef inline void unlink(self, int node, int bucket) noexcept
    cdef inline void offer(self, int node, int spent, int x, int y, int dx, int dy) noexcept
    cdef inline void relax(self, int node, int other, int spent, int x, int y, int nx, int ny) noexcept
    cdef inline void expand(self, int node) noexcept
    @cython.locals(node=int, bucket=int)
    cdef void flood(self) noexcept
    @cython.locals(row=int, column=int)
    cpdef tuple destinations(self)
    @cython.locals(x=int, y=int)
    cpdef int cost(self, tuple cell) except -2
    @cython.locals(node=int)
    cpdef tuple path(self, tuple cell)
    cpdef int step_cost(self, tuple a, tuple b) except -2
