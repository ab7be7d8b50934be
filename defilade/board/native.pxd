# The twins of the functions in native.py, which says what each does.
from cpython.array cimport array, clone
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.exc cimport PyErr_CheckSignals
from cpython.list cimport PyList_GET_ITEM, PyList_GET_SIZE
from cpython.object cimport Py_TYPE, PyObject, PyTypeObject
from cpython.ref cimport Py_DECREF, Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM
from libc.string cimport memset

cdef extern from "math.h":
    double sqrt(double) noexcept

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
    bint PyUnicode_IS_ASCII(object)
    ctypedef struct PyVarObject
    void Py_SET_SIZE(PyVarObject*, Py_ssize_t)


cdef inline array zeros(array table, Py_ssize_t length):
    if length > table.ob_size:
        return clone(table, length, True)
    memset(table.data.as_voidptr, 0, length * table.ob_descr.itemsize)
    return table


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


# A de Bruijn sequence has a different top six bits for each shift.
cdef inline int lowest_bit(unsigned long long bits) noexcept:
    cdef const char* places = b"01`2iaL3mjbZVMA4ngkTec[F]WQNHB<5o_hKlYU@fSdE\\PG;^JX?RDO:I>C9=876"
    return places[(bits & -bits) * 0x03F79D71B4CB0A89ULL >> 58] - 48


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


cdef inline bint is_ascii(text) noexcept:
    return PyUnicode_IS_ASCII(text)


cdef inline take_spare(list idle):
    if not PyList_GET_SIZE(idle):
        return None
    item = <object>PyList_GET_ITEM(idle, PyList_GET_SIZE(idle) - 1)
    Py_SET_SIZE(<PyVarObject*>idle, PyList_GET_SIZE(idle) - 1)  # `pop` would free the list's room
    Py_DECREF(item)
    return item


cdef inline bint fill_from(blank, Py_ssize_t place, list items, Py_ssize_t index) noexcept:
    if PyList_GET_ITEM(items, index) == <PyObject*>None:
        return False
    fill(blank, place, <object>PyList_GET_ITEM(items, index))
    return True


cdef inline int check_signals() except -1:
    return PyErr_CheckSignals()
