from defilade.ecs.world cimport World

cdef _march(World world, unit, march)
cdef _plunge(World world, unit, march, assault)
cdef _travel(World world, unit, route, charging)
cdef _report(World world, moved, origin, watchers)
