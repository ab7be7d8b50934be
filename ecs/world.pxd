from defilade.ecs.index cimport Index
from defilade.ecs.store cimport Store


cdef class World(Store):
    cdef public object dice, step, recording
    cdef public list events, told, stages
    cdef object _system, _script
    cdef Py_ssize_t _first_change, _first_event
    cdef dict _rolled

    cpdef begin(self, system)
    cpdef roll(self, subject, purpose, sides)
    cdef _number(self, subject, purpose)
    cpdef emit(self, event, sides=*)
    cdef _audience(self, event)
    cdef _blanked(self, event, bit)
