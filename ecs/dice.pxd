cdef object _as_number


cdef class KeyedDice:
    cdef object _keyed
    cdef readonly object seed

    cpdef number(self, Py_ssize_t turn, subject, purpose, Py_ssize_t index)
