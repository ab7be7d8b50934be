cimport cython

from defilade.board.board cimport Board
from defilade.board.troops cimport Piece, Troops

cdef int CLOSED, PASSED, BARRED, ROOMY
cdef list _IDLE
cdef object _INTS


@cython.final
@cython.no_gc
@cython.freelist(4)
cdef class Steps:
    cdef Board board
    cdef bytes table
    cdef const unsigned char *costs
    cdef long width, hexes, vehicle, altitude

    cdef prepare(self, Board board, Piece mover)
    cdef inline int cost_in(self, long place) noexcept
    @cython.locals(cost=int, climb=int, here=long, there=long, slanting=bint)
    cdef inline int price(self, int x, int y, int dx, int dy) noexcept
    @cython.locals(toll=int)
    cdef int with_edges(self, int cost, int x, int y, int dx, int dy, bint slanting) noexcept
    @cython.locals(opens=bint)
    cdef int toll(self, int x, int y, int dx, int dy, bint opening) noexcept
    cdef int round_corner(self, int x, int y, int dx, int dy) noexcept
    cpdef bint fits(self, tuple cell)
    @cython.locals(x=int, y=int, to_x=int, to_y=int)
    cpdef int cost(self, tuple a, tuple b) except -2


@cython.final
@cython.no_gc
@cython.freelist(2)
cdef class Search:
    cdef Board board
    cdef Steps steps
    cdef object table
    cdef int* work
    # Not `int`, or the compiler would read each of these again after every write to `work`.
    cdef long budget, start_x, start_y, goal_x, goal_y, left, top, columns, rows, width
    cdef long straight, slant, links, backlinks, parents, marks, heads, ring, waiting, settled
    cdef long aimed, hexes

    @cython.locals(x=long, y=long)
    cdef run(self, Board board, Troops troops, Piece mover, long budget, tuple goal, tuple barred)
    @cython.locals(piece=Piece)
    cdef int lay_out(self, Troops troops, Piece mover) except -1
    @cython.locals(x=long, y=long, to_x=long, to_y=long, spare=long, across=long, down=long)
    cdef long frame(self, long steps) noexcept
    cdef inline long node(self, long x, long y) noexcept
    @cython.locals(across=int, down=int)
    cdef inline int estimate(self, int x, int y) noexcept
    cdef inline void push(self, long node, int slack) noexcept
    cdef inline void unlink(self, long node) noexcept
    cdef inline void offer(self, long node, int points, int x, int y, int dx, int dy) noexcept
    cdef inline void expand(self, long node) noexcept
    @cython.locals(slack=int)
    cdef void flood(self) noexcept
    @cython.locals(found=long, cells=list, shared=list)
    cpdef tuple destinations(self)
    @cython.locals(x=int, y=int)
    cpdef int cost(self, tuple cell) except -2
    @cython.locals(x=int, y=int, node=long, end=long, length=long, place=long)
    cpdef tuple path(self, tuple cell)


@cython.locals(search=Search)
cpdef tuple way_to(Board board, Troops troops, Piece mover, long budget, tuple goal, tuple barred)
