from defilade.rules.picture cimport Picture

cpdef in_ring(Picture picture, unit)
cpdef list group_of(Picture picture, unit)
cdef _faced(Picture picture, units)
cpdef place_of(Picture picture, attacker, target)
cpdef flanking_bonus(Picture picture, target, place)
cdef _frontage(Picture picture, group)
cpdef has_room(Picture picture, target, weapon)
cpdef guard_of(Picture picture, ward)
cdef _has_arrived(Picture picture, unit)
cpdef list blockers(Picture picture, mover, cell)
