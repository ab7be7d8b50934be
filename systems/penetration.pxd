from defilade.ecs.world cimport World

cpdef strike(World world, shot, chain, damage)
cdef _witnesses(World world, shot, obstacle)
