cimport cython


@cython.locals(x=int, y=int, dx=int, dy=int, from_x=int, from_y=int)
cpdef list _path(origin, cells)
