cimport cython

from defilade.board.grid cimport Grid
from defilade.board.troops cimport Troops
from defilade.bots.tactician.fighter cimport Fighter
from defilade.bots.tactician.landscape cimport Landscape

cdef long _SLIP, _FEW


@cython.final
cdef class Forces:
    cdef readonly object field
    cdef object view
    cdef long round
    cdef readonly bint blades
    cdef readonly Landscape land
    cdef readonly dict known, seen
    cdef set named
    cdef readonly list own, fielded, enemies, suspects
    cdef readonly Troops friends, foes

    @cython.locals(each=Fighter, fresh=bint, asks=bint)
    cpdef look(self, view)
    cpdef believe(self, Fighter suspect)
    cdef add_foe(self, Fighter foe)
    @cython.locals(each=Fighter)
    cpdef forget(self)
    @cython.locals(each=Fighter)
    cdef Fighter fighter(self, unit, dict ammo, bint in_full)
    @cython.locals(each=Fighter)
    cpdef Fighter suspect(self, sighting, tuple cell, double certainty)
    @cython.locals(grid=Grid, radius=int, inner=bint, watchers=list)
    cpdef tuple hiding_place(self, tuple last)
    @cython.locals(x=int, y=int)
    cpdef bint is_free(self, tuple cell) except -1
    @cython.locals(each=Fighter, x=int, y=int)
    cpdef bint unseen(self, list watchers, tuple cell, bint lying) except -1
    @cython.locals(found=list, nearest=list, place=long, each=Fighter, other=Fighter, radius=int)
    cpdef list nearest(self, Troops troops, tuple cell, int count)
