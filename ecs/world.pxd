from defilade.ecs.dice cimport KeyedDice
from defilade.ecs.index cimport Index
from defilade.ecs.store cimport Store


cdef class World(Store):
    cdef public KeyedDice dice
    cdef public object step, recording
    cdef public list events, told, stages
    cdef object _system, _script
    cdef Py_ssize_t _first_change, _first_event, _first_checked
    cdef dict _rolled

    cpdef begin(self, system)
    cdef _credit(self, following)
    cdef _save_rolls(self)
    cpdef roll(self, subject, purpose, sides)
    cpdef roll_dice(self, subject, purpose, dice)
    cdef _number(self, subject, purpose)
    cpdef emit(self, event, sides=*)
    cdef _audience(self, event)
    cdef _blanked(self, event, bit)
