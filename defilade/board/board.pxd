cimport cython

from defilade.board.grid cimport Grid


@cython.final
cdef class Board:
    cdef readonly Grid grid
    cdef readonly bint has_edges
    cdef list kind_pages, ground_pages, edge_pages
    cdef const unsigned char **kind_in
    cdef const unsigned char **ground_in
    cdef const unsigned char **edge_in
    cdef const unsigned char *costs
    cdef const unsigned char *heights
    cdef const unsigned char *walls
    cdef const unsigned char *levels
    cdef const unsigned char *concealments
    cdef const unsigned char *shelters
    cdef const unsigned char *blast_concealments
    cdef const unsigned char *footpaths
    cdef const unsigned char *doors
    cdef tuple tables, columns, stepping, held
    cdef dict gaits
    cdef int straight, diagonal, climb, max_climb, dearest

    cdef set_tables(self, Grid grid, tuple columns, tuple stepping)
    cdef set_pages(self, list kinds, list ground, list edges)
    cpdef bint same_as(self, Board other)
    cdef int kind(self, long index) noexcept
    cdef int level(self, long index) noexcept
    cdef int edge(self, int ax, int ay, int bx, int by) noexcept
    cpdef int kind_at(self, tuple cell) except -1
    cpdef int ground_at(self, tuple cell) except -1
    cpdef kind_between(self, tuple a, tuple b)
    cpdef bint passable(self, tuple cell)
    cpdef bint has_object(self, tuple cell)
    @cython.locals(kind=int)
    cpdef bytes costs_for(self, bint vehicle, int altitude)
    cpdef int concealment_along(self, tuple path) except -1
    cpdef list features(self, tuple centre, int radius)
    @cython.locals(other=Board)
    cdef Board with_pages(self, list kinds, list ground, list edges)
