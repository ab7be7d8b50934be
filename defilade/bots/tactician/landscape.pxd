cimport cython

from defilade.board.board cimport Board
from defilade.board.grid cimport Grid
from defilade.board.line cimport Line
from defilade.board.paths cimport Search
from defilade.board.sight cimport Sight
from defilade.board.troops cimport Piece, Troops
from defilade.bots.tactician.fighter cimport Fighter

cdef long _FARTHEST_WALK, _WALKS_KEPT
cdef double _through(int concealment) noexcept


@cython.final
cdef class Landscape:
    cdef object field
    cdef readonly Board board
    cdef readonly Grid grid
    cdef Sight sight, plain_sight
    cdef Troops nobody
    cdef Piece watcher, lurker
    cdef list leaks, footing
    cdef bytes kinds, levels, concealments, objects
    cdef bytearray shelters
    cdef dict walks
    cdef double hill_leak
    cdef bint conceals, heights

    cdef take(self, Board board)
    @cython.locals(separation=double)
    cpdef double apart(self, tuple cell, tuple other) except -1
    cdef bint sees(self, int x, int y, int tall, int to_x, int to_y, int to_tall, bint lying) except -1
    @cython.locals(line=Line, place=long, kind=int, share=double, crossing=tuple)
    cdef double share(self, tuple origin, int tall, tuple cell, int posture) except -1
    @cython.locals(kind=int, share=double)
    cdef double underfoot(self, long place) except -1
    @cython.locals(levels=int)
    cdef double height_bonus(self, long start, long place) except -1
    @cython.locals(most=double, least=double, share=double, way=list, site=tuple)
    cdef double passes(self, tuple crossing, list leaks) except -1
    cdef int kind_of(self, tuple site) except -1
    cpdef bint sheltered(self, tuple cell) except -1
    cdef bint shelter_at(self, long place) except -1
    @cython.locals(x=long, y=long, row=long, column=long, other=long, found=bint)
    cdef bint find_shelter(self, long place) except -1
    cpdef Search ways(self, Piece mover, long points)
    @cython.locals(ways=Search, near=double, key=tuple)
    cdef tuple waypoint(self, tuple goal, Fighter unit)
    @cython.locals(ways=Search, points=long, margin=long, step=double, cost=double, straight=double, walks=list)
    cpdef list walks_to(self, tuple goal, Fighter unit, list cells)
    @cython.locals(cells=tuple, cell=tuple, x=long, y=long, dx=long, dy=long, ahead=long, left=long, farthest=long, leftmost=long, rightmost=long, found=list)
    cdef list vantages(self, Fighter foe, tuple toward, long points, long more)
