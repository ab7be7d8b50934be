from defilade.board.paths cimport Search
from defilade.rules.picture cimport Picture

cpdef move_points(Picture picture, unit)
cpdef barred_cells(Picture picture, unit)
cpdef Search search(Picture picture, unit, budget, goal=*)
cpdef Search search_afar(Picture picture, unit, goal)
cpdef route_fault(Picture picture, unit, route)
cpdef walk(Picture picture, unit, route)
cdef _obstruction(Picture picture, unit, route)
cpdef trail_of(Picture picture, route)
cpdef list threats_to(Picture picture, unit)
