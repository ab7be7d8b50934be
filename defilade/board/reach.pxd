cimport cython
from cpython.array cimport array

from defilade.board.board cimport Board
from defilade.board.paths cimport Search, Steps
from defilade.board.troops cimport Piece, Troops

ctypedef long long bits

cdef long BITS, FARTHEST, DEAREST, IMPASSABLE, PASSABLE, ODD_ROWS, REACHED, SPENT
cdef array _LONGS


@cython.final
@cython.no_gc
@cython.freelist(2)
cdef class Reach:
    cdef Board board
    cdef array table
    cdef bits* work
    cdef int left, top, stride, rows, per_word, last_row
    cdef long size, dearest
    cdef bits one_row, but_last

    @cython.locals(steps=Steps, row=int, one=bits)
    cdef bint lay_out(self, Board board, Piece mover, int budget) except -1
    @cython.locals(whole=bits, usual=bits, one=bits, first=long, page=long, start=long, end=long, index=long, cost=long, word=long, shift=long)
    cdef inline bint read_row(self, int row, const unsigned char *costs, int level) noexcept
    @cython.locals(bit=bits, column=int, row=int, at=long)
    cdef void put(self, int table, int x, int y, bint present) noexcept
    cdef inline bits below(self, long at) noexcept
    cdef inline bits above(self, long at) noexcept
    @cython.locals(word=long, at=long, clear=long, cost=long, straight=long, diagonal=long, below=bits, above=bits, odd=bits, ahead=bits, aslant=bits)
    cdef void step(self, long spent) noexcept
    @cython.locals(spent=long, word=long, x=int, y=int)
    cdef int spread(self, Piece mover, long budget, tuple barred) except -1
    @cython.locals(cells=bits, word=long, row=int, count=long, place=long, first=long, shared=list)
    cdef tuple cells(self)


@cython.locals(reach=Reach, piece=Piece, near=list, cost=int)
cpdef tuple destinations(Board board, Troops troops, Piece mover, int budget, tuple barred)
