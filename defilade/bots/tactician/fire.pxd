cimport cython

from defilade.bots.tactician.fighter cimport Arm, Fighter
from defilade.bots.tactician.forces cimport Forces
from defilade.bots.tactician.landscape cimport Landscape

cdef double _THRIFT, _FROM_ABOVE, _FRATRICIDE, _PLANNED, _PIN


@cython.final
cdef class Volley:
    cdef object view
    cdef Forces forces
    cdef Landscape land
    cdef int weighed, scatter
    cdef bint careful, patient
    cdef readonly set held
    cdef str favourite
    cdef dict dealt
    cdef readonly double worth

    @cython.locals(unit=Fighter)
    cpdef list attacks(self, set names, dict plan)
    @cython.locals(choices=list, top=double, rough=double, worth=double, damage=double, risk=double, dealt=double, asked=int, arm=Arm, target=Fighter, lob=bint)
    cdef aim(self, Fighter unit, bint secondary)
    @cython.locals(forces=Forces, found=list, arm=Arm, target=Fighter)
    cdef list choices(self, Fighter unit, bint secondary)
    @cython.locals(share=double, damage=double, worth=double, arc=str)
    cdef offer(self, list found, Fighter unit, Arm arm, Fighter target, bint lob)
    @cython.locals(left=double, worth=double)
    cdef double valued(self, Fighter unit, Arm arm, Fighter target, double damage) except? -1
    @cython.locals(forces=Forces, at=tuple, worth=double, chance=double, other=Fighter)
    cdef double splash(self, Fighter unit, Arm arm, Fighter target) except? -1
    cdef double caught(self, Fighter unit, Arm arm, Fighter victim) except -1
    @cython.locals(damage=double, risk=double, expected=double, body=Fighter)
    cdef tuple by_odds(self, attack, Fighter unit, Arm arm, Fighter target)
    @cython.locals(lands=double, hit=double, damage=double, covered=double, stopped=long)
    cdef double expected(self, odds, Fighter unit, Arm arm, Fighter target) except -1
    @cython.locals(arm=Arm)
    cdef blind(self, Fighter unit)
