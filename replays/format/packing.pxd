cimport cython


@cython.locals(x=int, y=int, dx=int, dy=int, from_x=int, from_y=int, place=Py_ssize_t)
cdef tuple _path(origin, cells)
@cython.locals(place=Py_ssize_t)
cdef Py_ssize_t _find(event, list events, Py_ssize_t start) noexcept


@cython.final
cdef class _Form:
    cdef object number
    cdef Py_ssize_t first
    cdef list shapes, names, slots
    cdef bytes codes
    cdef public dict known


@cython.final
cdef class Packer:
    cdef dict _words, _classes, _parts, _forms

    cdef tuple _value(self, value)
    @cython.locals(place=Py_ssize_t, code=cython.uchar)
    cdef tuple _packed(self, _Form form, value)
    @cython.locals(place=Py_ssize_t)
    cdef tuple _pairs(self, dict mapping)
    cdef _field(self, shape, value)
    cpdef part(self, name, part)
    @cython.locals(form=_Form)
    cdef _component(self, kind, component)
    @cython.locals(known=dict)
    cdef _remembered(self, _Form form, value)
    cdef _entity(self, name)
    cpdef list values(self, values)
    @cython.locals(stages=list, events=list, changes=list, reported=list, change=tuple, half=Py_ssize_t, place=Py_ssize_t)
    cpdef tuple step(self, step)
    @cython.locals(places=dict, share=list, packed=list, place=Py_ssize_t, start=Py_ssize_t, run=Py_ssize_t)
    cdef list _told(self, step, list events)
