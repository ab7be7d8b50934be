from defilade.ecs.knowledge cimport Knowledge
from defilade.match cimport checks
from defilade.rules cimport legality, movement


cdef class Plan:
    cdef Knowledge known
    cdef readonly object agenda
    cdef object view, orders, _taken
    cdef dict spent, ends, claimed, assaults
    cdef set spotted

    cdef _ready(self, order)
    cdef _placed(self, name)
    cdef _claim(self, unit, cell)
