cimport cython

from defilade.board.board cimport Board
from defilade.board.paths cimport Search, Steps
from defilade.board.troops cimport Piece, Troops

ctypedef long long bits

cdef long BITS, FARTHEST, DEAREST, IMPASSABLE, PASSABLE, ODD_ROWS, HELD, REACHED, SPENT
cdef list _IDLE


cdef inline long _place(long corner, long bit, long inverse, long skipped) noexcept


@cython.final
@cython.no_gc
cdef class Reach:
    cdef Board board
    cdef object table
    cdef bits* work
    cdef int left, top, stride, rows, per_word, last_row
    cdef long size, dearest, skipped, inverse
    cdef bits one_row, but_last

    @cython.locals(steps=Steps, word=long, one=bits)
    cdef bint lay_out(self, Board board, Piece mover, int budget) except -1
    cdef inline long corner(self, long word) noexcept
    @cython.locals(whole=bits, unusual=bits, cells=bits, odd=bits, slope=long, first=long, place=long, row=long, start=long, index=long, cost=long)
    cdef inline bint read_word(self, long word, const unsigned char *costs, int level) noexcept
    @cython.locals(bit=bits, column=int, row=int, at=long)
    cdef void put(self, int table, int x, int y, bint present) noexcept
    cdef inline bits below(self, long at) noexcept
    cdef inline bits above(self, long at) noexcept
    @cython.locals(word=long, at=long, clear=long, cost=long, straight=long, diagonal=long, below=bits, above=bits, odd=bits, ahead=bits, aslant=bits)
    cdef void step(self, long spent) noexcept
    @cython.locals(spent=long, word=long, x=int, y=int)
    cdef int spread(self, Piece mover, long budget, tuple barred) except -1
    @cython.locals(piece=Piece, cost=int)
    cdef int hold(self, Troops troops, Piece mover, int radius) except -1
    @cython.locals(cells=bits, word=long, count=long, place=long, shared=list)
    cdef tuple cells(self)


@cython.locals(reach=Reach)
cpdef tuple destinations(Board board, Troops troops, Piece mover, int budget, tuple barred)
