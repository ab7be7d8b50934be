from defilade.ecs.knowledge cimport Knowledge
