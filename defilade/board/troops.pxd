cimport cython

from defilade.board.grid cimport Grid

cdef int FEW, WHOLE_BOARD, EVERYONE
cdef list _NOBODY


cdef class Piece:
    cdef public str id
    cdef public int number, x, y
    cdef public bint placed
    cdef public int bit, team, tall, altitude, marked, found, seen, blindness, own_concealment
    cdef public bint vehicle, senses, gone_to_ground, has_fired
    cdef public int witness
    cdef public bint dirty

    cpdef bint hostile(self, Piece other)


@cython.final
@cython.no_gc
cdef class Troops:
    cdef Grid grid
    cdef readonly list roster, dirty, vacated
    cdef list sectors, shown, ids
    cdef unsigned int in_column[32]
    cdef unsigned int in_row[32]
    cdef dict places
    cdef Piece stand_in, last
    cdef int shift, columns, viewer

    @cython.locals(other=Troops)
    cpdef Troops lens(self, int viewer, Piece stand_in=*)
    @cython.locals(piece=Piece)
    cdef divide(self, int shift)
    cpdef add(self, Piece piece)
    @cython.locals(bit=cython.uint)
    cdef inline void flip(self, Piece piece) noexcept
    cdef list sector(self, int x, int y)
    cpdef mark_dirty(self, Piece piece)
    @cython.locals(piece=Piece)
    cpdef mark_dirty_near(self, int x, int y, int radius)
    cpdef place(self, Piece piece, tuple cell)
    @cython.locals(listed=bint)
    cdef inline bint holds(self, Piece piece)
    cdef inline bint shows(self, Piece piece) noexcept
    @cython.locals(piece=Piece, swapped=bint)
    cpdef get(self, unit)
    @cython.locals(piece=Piece, place=Py_ssize_t)
    cdef Piece find(self, unit)
    @cython.locals(piece=Piece)
    cpdef list all(self)
    @cython.locals(row=int, column=int, nearest=int, pieces=list)
    cdef list sectors_near(self, int x, int y, int radius)
    @cython.locals(piece=Piece, pieces=list, swapped=int, close=bint)
    cdef list near(self, int x, int y, int radius)
    cdef list on_board(self)
    @cython.locals(columns=cython.uint, rows=cython.uint, offset=int)
    cdef inline unsigned int around(self, int x, int y, int radius) noexcept
    @cython.locals(piece=Piece, found=list, swapped=int, number=int)
    cdef list picked(self, unsigned int bits, int but_team)
    @cython.locals(piece=Piece, found=Piece, swapped=int, here=bint)
    cpdef piece_at(self, int x, int y)
    @cython.locals(piece=Piece, earlier=Piece, place=Py_ssize_t)
    cdef list ordered(self, list pieces)
    @cython.locals(piece=Piece, x=int, y=int)
    cpdef list within(self, tuple cell, int radius)
    @cython.locals(piece=Piece, x=int, y=int, reach=int, apart=int, bits=cython.uint, pieces=list)
    cpdef bint meets_enemy(self, Piece mover, tuple path)
