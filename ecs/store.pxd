from defilade.ecs.index cimport Index
from defilade.rules.picture cimport Picture

cdef dict FOLLOWERS


cdef class Store:
    cdef public Index index
    cdef public Picture truth
    cdef object _schedule, _codec, _esper, _find, _add, _sum, _lock, _exiting, __weakref__
    cdef dict _keys, _unsummed
    cdef list _names, _journal, _rows
    cdef bint _running, _checking

    cpdef find(self, entity, kind)
    cpdef get(self, entity, kind)
    cpdef set(self, entity, component)
    cpdef remove(self, entity, kind)
    cdef _commit(self)
    cdef _wake(self)
    cdef _copy_to(self, Store other)
