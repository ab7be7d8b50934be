cimport cython

from defilade.board.board cimport Board
from defilade.board.line cimport Line
from defilade.board.troops cimport Piece, Troops

cdef int BY_AWARENESS, BY_PERCENTILE
cdef list _NOBODY


@cython.final
@cython.no_gc
@cython.freelist(4)
cdef class Sight:
    cdef Board board
    cdef Troops troops
    cdef readonly Line line
    cdef int mode, limit, exposed, obscured, concealed, darkness

    @cython.locals(other=Sight)
    cpdef Sight among(self, Board board, Troops troops)
    cdef inline bint has_line(self, Piece watcher, int x, int y, int tall) noexcept
    cdef inline int between(self, const unsigned char *table, Piece watcher, Piece target) noexcept
    cdef int underfoot(self, const unsigned char *table, Piece piece) noexcept
    @cython.locals(level=int, reach=int)
    cdef bint in_awareness(self, Piece watcher, Piece target) noexcept
    cdef inline bint hides(self, Piece watcher, Piece target) noexcept
    cdef inline bint sees(self, Piece watcher, Piece target) noexcept
    cpdef str hindrance(self, Piece watcher, Piece target)
    cpdef str of(self, Piece watcher, Piece target)
    cpdef bint senses_threat(self, Piece watcher, Piece target)
    @cython.locals(piece=Piece)
    cpdef list targets(self, Piece watcher, int nearest, int farthest, bint acute)
    @cython.locals(overhead=int)
    cpdef list bodies(self, Piece attacker, Piece target)
    @cython.locals(piece=Piece, dx=int, dy=int, x=int, y=int, between=bint, radius=int)
    cdef bint crowded(self, int ax, int ay, int bx, int by)
    @cython.locals(piece=Piece)
    cdef Piece body_at(self, int x, int y, int along, int overhead)
    @cython.locals(piece=Piece)
    cpdef bint sees_an_enemy(self, Piece watcher)
    @cython.locals(piece=Piece, x=int, y=int, sides=int)
    cpdef int sides_watching(self, tuple cell, int tall) except -1
    @cython.locals(piece=Piece, x=int, y=int, index=long, found=set)
    cpdef list visible_cells(self, int team, int tall)
    @cython.locals(piece=Piece, x=int, y=int, count=int)
    cpdef list exposure(self, int team, list cells, int tall)
    @cython.locals(piece=Piece, witness=Piece, sector=list, x=int, y=int, seen=int)
    cpdef list glimpses(self, Piece mover, tuple path, int everyone)
    @cython.locals(piece=Piece)
    cpdef list disturbed(self)
    @cython.locals(target=Piece, team=int, seen=int, dirty=int)
    cpdef list survey(self, list pieces, tuple teams)
    @cython.locals(watcher=Piece, witness=Piece, sector=list, was_seen=bint, changed=bint, worth_asking=bint)
    cdef bint watched(self, Piece target, int team, int dirty)
    @cython.locals(piece=Piece, unseen=bint)
    cpdef list sensing(self, Piece target)
