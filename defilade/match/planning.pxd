from defilade.ecs.knowledge cimport Knowledge


cdef class Plan:
    cdef Knowledge known
    cdef object view, orders, agenda, _taken
    cdef dict spent, ends, claimed, assaults
    cdef set spotted
