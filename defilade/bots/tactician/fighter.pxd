cimport cython

from defilade.board.paths cimport Search
from defilade.board.troops cimport Piece


@cython.final
cdef class Arm:
    cdef readonly object weapon
    cdef readonly str name
    cdef readonly bint melee, wrecks
    cdef readonly int most, area
    cdef readonly double mean
    cdef bint lobbed, indirect, single, secondary, pins
    cdef int least, levels, bonus, shots, blast, threshold
    cdef double dazzle, forgives
    cdef dict pierced

    cdef double through(self, hardness) except -1


@cython.final
cdef class Fighter(Piece):
    cdef readonly object unit, hull
    cdef readonly tuple cell
    cdef readonly str facing
    cdef readonly list arms
    cdef readonly dict ammo
    cdef readonly double certainty, shield, menace
    cdef readonly long hp, speed
    cdef readonly bint brawls, spots
    cdef readonly Arm indirect
    cdef bint has_secondary
    cdef public list lairs
    cdef object rules, stamp
    cdef Search ways
    cdef list vantages
    cdef dict feared
    cdef double weight, ceiling
    cdef long away, need, armor, evasion, toughness, model_hp, models, span, posture

    cdef update(self, unit, dict ammo, bint in_full)
    @cython.locals(arm=Arm)
    cdef load(self)
    cdef follow(self)
    @cython.locals(arm=Arm)
    cdef describe(self)
    cpdef stand(self, tuple cell)
    cdef long rolls(self, Arm arm) noexcept
    @cython.locals(hit=double)
    cdef double chance(self, Arm arm, long defence) noexcept
    @cython.locals(above=bint, damage=double, defence=long)
    cpdef double harm(self, Arm arm, Fighter target, str arc) except -1
    cdef double priority(self, double hp) noexcept
    cpdef double loss(self, double damage, double hp) noexcept
