from defilade.ecs.knowledge cimport Knowledge

cpdef list targets(Knowledge known, unit, weapon)
cpdef with_unit_at(Knowledge known, unit, cell)
cpdef odds(Knowledge known, order, at)
cdef _closing_odds(Knowledge known, unit, order)
