cimport cython

from defilade.board.troops cimport Troops
from defilade.ecs.knowledge cimport Knowledge
from defilade.rules.picture cimport Picture


cdef _put(dict table, key, value)


cdef class Index:
    cdef public Picture truth
    cdef public object clock, result, shared
    cdef public dict standings, ammo, blinded, declared, guards, sensed, last_seen, dying, broken, scenery

    @cython.locals(other=Index)
    cpdef Index copy(self)
    cpdef Knowledge known_to(self, side)
    cdef _mask(self, sides)
