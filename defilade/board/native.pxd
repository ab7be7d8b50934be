# The twins of the functions in native.py, which says what each does.
from cpython.array cimport array, clone
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.list cimport PyList_GET_ITEM, PyList_GET_SIZE
from cpython.object cimport Py_TYPE, PyObject, PyTypeObject
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM
from libc.math cimport sqrt

cdef extern from "structmember.h":
    ctypedef struct PyMemberDef:
        Py_ssize_t offset
    ctypedef struct PyMemberDescrObject:
        PyMemberDef* d_member
    ctypedef struct PyGetSetDef:
        int (*set)(object, object, void*) except -1
    ctypedef struct PyGetSetDescrObject:
        PyGetSetDef* d_getset
    PyTypeObject PyMemberDescr_Type


cdef inline array zeros(array like, Py_ssize_t length):
    return clone(like, length, True)


cdef inline int* ints(array table) noexcept:
    return table.data.as_ints


cdef inline long long* longs(array table) noexcept:
    return table.data.as_longlongs


cdef inline addresses(list pages):
    cdef bytes held = PyBytes_FromStringAndSize(NULL, len(pages) * sizeof(char*))
    cdef Py_ssize_t place
    for place in range(len(pages)):
        (<char**>PyBytes_AS_STRING(held))[place] = pages[place]
    return held


cdef inline const unsigned char** pointers(held) noexcept:
    return <const unsigned char**>PyBytes_AS_STRING(held)


cdef inline int count_bits(unsigned long long bits) noexcept:
    bits -= bits >> 1 & 0x5555555555555555ULL
    bits = (bits & 0x3333333333333333ULL) + (bits >> 2 & 0x3333333333333333ULL)
    return ((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL >> 56


cdef inline blank_tuple(Py_ssize_t length):
    return PyTuple_New(length)


cdef inline void fill(blank, Py_ssize_t place, item) noexcept:
    Py_INCREF(item)
    PyTuple_SET_ITEM(blank, place, item)


cdef inline Py_ssize_t place_of(list items, item) noexcept:
    cdef Py_ssize_t place
    for place in range(PyList_GET_SIZE(items)):
        if PyList_GET_ITEM(items, place) == <PyObject*>item:
            return place
    return -1


cdef inline read_slot(thing, name, descriptor):
    cdef PyObject* value = NULL
    if Py_TYPE(descriptor) == &PyMemberDescr_Type:  # unless a subclass has hidden the field
        value = (<PyObject**>(<char*><PyObject*>thing + (<PyMemberDescrObject*>descriptor).d_member.offset))[0]
    return getattr(thing, name) if value == NULL else <object>value


cdef inline int write_slot(thing, name, descriptor, value) except -1:
    return (<PyGetSetDescrObject*>descriptor).d_getset.set(thing, value, NULL)
