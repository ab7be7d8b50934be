from defilade.rules.picture cimport Picture

cpdef degree_by_size(size, obstacle)
cpdef degree_for(unit, obstacle)
cpdef protection(rules, weapon, target, obstacle)
cdef list _along_line(Picture picture, origin, tall, cell)
cdef list _barriers(Picture picture, origin, cell)
cdef _best(rules, offers, weapon, worth)
cpdef best_cover(Picture picture, origin, tall, target, weapon, melee)
