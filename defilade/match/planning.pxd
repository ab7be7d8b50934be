from defilade.ecs.knowledge cimport Knowledge


cdef class Plan:
    cdef Knowledge known
    cdef readonly object agenda
    cdef object view, orders, _taken
    cdef dict spent, ends, claimed, assaults
    cdef set spotted
