from defilade.ecs.world cimport World

cpdef look_round(World world, side)
cdef _tidy(World world, side)
cdef _score(World world, sides)
cdef _decide(World world, sides)
