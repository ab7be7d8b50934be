from defilade.ecs.world cimport World
