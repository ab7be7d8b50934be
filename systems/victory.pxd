from defilade.ecs.world cimport World

cpdef list playing(World world)
cpdef end(World world, winner, reason)
