from defilade.ecs.world cimport World

cpdef spend(World world, unit, what)
cpdef fail(World world, order, reason)
cpdef wound(World world, unit, damage, cause, by=*, toughness=*)
cpdef alert(World world, unit)
cpdef cover_object(terrain, durability)
cpdef wear(World world, obstacle, loss)
cpdef forget_trail(World world, cell)
cpdef take_off(World world, unit)
