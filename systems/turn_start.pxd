from defilade.ecs.world cimport World

cdef _open(World world)
cdef _refresh(World world, side)
cdef _clear_smoke(World world, clock)
cdef _seek(World world, side)
