from defilade.ecs.world cimport World

cpdef survey(World world, moved_from=*)
cdef _gain_sight(World world, unit, side)
cpdef lose_sight(World world, unit, side, cell)
cdef _sense(World world, unit, sensing)
