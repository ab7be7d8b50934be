cimport cython
from cpython.array cimport array

from defilade.board.board cimport Board
from defilade.board.paths cimport Search, Steps
from defilade.board.troops cimport Piece, Troops

ctypedef long long bits

cdef long FARTHEST, DEAREST, IMPASSABLE, PASSABLE, REACHED, FRESH, NEXT
cdef array _LONGS


@cython.final
@cython.no_gc
@cython.freelist(2)
cdef class Reach:
    cdef Board board
    cdef array table
    cdef bits* work
    cdef long left, top, columns, rows, dearest

    @cython.locals(steps=Steps, row=long)
    cdef bint lay_out(self, Board board, Piece mover, int budget) except -1
    @cython.locals(whole=bits, usual=bits, bit=bits, first=long, page=long, start=long, end=long, index=long, cost=long)
    cdef inline bint read_row(self, long row, const unsigned char *costs, int level) noexcept
    @cython.locals(bit=bits)
    cdef void clear(self, int table, long x, long y) noexcept
    @cython.locals(cells=bits, east=bits, west=bits, row=long, straight=long, open_=long)
    cdef inline void enter(self, long spent, long first, long end) noexcept
    @cython.locals(near=bits, bit=bits, spent=long, steps=long, row=long, cost=long, ahead=long, slant=long)
    cdef int spread(self, long x, long y, long budget, tuple barred) except -1
    @cython.locals(cells=bits, y=long, row=long, count=long, place=long, first=long, shared=list)
    cdef tuple cells(self)


@cython.locals(reach=Reach, piece=Piece, near=list, cost=int)
cpdef tuple destinations(Board board, Troops troops, Piece mover, int budget, tuple barred)
