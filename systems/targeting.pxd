from defilade.ecs.world cimport World

cdef _fault(World world, attacker, assault)
cdef _as_believed(World world, attacker, target)
cdef _size_up(World world, attacker, assault)
cdef _roll(World world, shot, assault)
cdef _pay(World world, shot)
