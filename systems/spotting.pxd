from defilade.ecs.world cimport World

cdef _spot(World world, order)
