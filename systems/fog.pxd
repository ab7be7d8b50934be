from defilade.ecs.world cimport World

cpdef dict modifiers_known_to(World world, shot, side)
cpdef report_attack(World world, shot, event, ordered)
cdef _version(World world, shot, event, ordered, side)
cdef _as_if_empty(shot, event)
