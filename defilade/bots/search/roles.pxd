cimport cython

from defilade.bots.tactician.exchange cimport Exchange
from defilade.bots.tactician.fighter cimport Fighter
from defilade.bots.tactician.survey cimport Post, Survey

cdef double root(double square) noexcept


@cython.final
cdef class Duel:
    cdef Fighter foe
    cdef double finish, dealt, offered

    @cython.locals(foe=Fighter, reply=double, ratio=double, dies=double)
    cpdef double worth(self, double dealt, double offered, double caution) noexcept


@cython.final
cdef class Candidate:
    cdef readonly Post post
    cdef list damage, loud, quiet

    @cython.locals(post=Post, foe=Fighter, loud=double)
    cdef weigh(self, Exchange exchange, Fighter unit, list foes)


@cython.final
cdef class Role:
    cdef readonly Fighter unit
    cdef readonly Candidate chosen
    cdef Candidate stay
    cdef list duels, candidates
    cdef int target

    @cython.locals(before=double, after=double)
    cdef double damage(self, Candidate candidate, int target) except -1
    @cython.locals(dangers=list, number=int, duel=Duel, danger=double)
    cpdef count(self, int sign)
    @cython.locals(
        candidate=Candidate, duel=Duel, number=int, target=int, top=double, quiet=double,
        loud=double, gain=double, danger=double, unharmed=double, damage=double, worth=double,
    )
    cpdef improve(self, set taken, double caution, double spacing, Survey survey)
    @cython.locals(duel=Duel, chosen=Candidate, post=Post, before=double, after=double)
    cpdef Post settle(self)
