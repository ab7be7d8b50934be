from defilade.ecs.knowledge cimport Knowledge
from defilade.match cimport checks, previews
from defilade.rules cimport movement


cdef class View:
    cdef readonly Knowledge _known
    cdef object _story, _extensions, __weakref__
    cdef bint _open

    cpdef can_move(self, unit)
    cpdef can_act(self, unit)
