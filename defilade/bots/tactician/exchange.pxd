cimport cython

from defilade.board.board cimport Board
from defilade.board.grid cimport Grid
from defilade.bots.tactician.fighter cimport Arm, Fighter
from defilade.bots.tactician.forces cimport Forces
from defilade.bots.tactician.landscape cimport Landscape


@cython.final
cdef class Exchange:
    cdef object view, rules
    cdef Forces forces
    cdef Landscape land
    cdef Grid grid
    cdef long more
    cdef double hunch, from_afar, unforeseen, dug_in, blade
    cdef bint lurks, arcs

    @cython.locals(foe=Fighter)
    cdef refresh(self, now)
    @cython.locals(foe=Fighter, arm=Arm, share=double, best=double, extra=double, harm=double)
    cdef size_targets(self, Fighter unit, list foes, long steps)
    @cython.locals(start=long, foe=Fighter, height=double, worth=double)
    cdef double best_shot(self, Fighter unit, tuple cell, list foes, double least, bint hoped) except -1
    @cython.locals(at=tuple, best=double, extra=double, share=double, arm=Arm, arc=str, lying=bint, sees=bint, x=int, y=int)
    cpdef double damage(self, Fighter unit, tuple cell, Fighter foe) except -1
    @cython.locals(harm=double)
    cdef double harm(self, Fighter unit, Arm arm, Fighter foe, str arc, double share) except -1
    cdef inline double belief(self, Fighter foe) noexcept
    @cython.locals(board=Board)
    cdef bint reaches(self, Arm arm, tuple cell, tuple other, long span) except -1
    cdef bint endangers(self, tuple cell, tuple target, int radius) except -1
    @cython.locals(grid=Grid, worst=double, share=double, harm=double, lurking=bint, arm=Arm, x=int, y=int)
    cpdef double threat(self, Fighter foe, Fighter unit, tuple cell, bint quiet) except -1
    @cython.locals(best=double, most=double, share=double, place=long, key=object)
    cdef double feared_share(self, Fighter foe, tuple cell, int tall, bint lurking) except -1
    @cython.locals(x=int, y=int, to_x=int, to_y=int)
    cdef double share_from(self, tuple origin, Fighter foe, tuple cell, int tall, bint lurking) except -1
    @cython.locals(points=long)
    cdef find_vantages(self, Fighter foe)
