from defilade.board.troops cimport Troops
from defilade.ecs.knowledge cimport Knowledge
from defilade.rules.picture cimport Picture


cdef class Index:
    cdef public Picture truth
    cdef public object clock, result, shared
    cdef public dict standings, ammo, blinded, declared, guards, sensed, last_seen, dying, broken, scenery
