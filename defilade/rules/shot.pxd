from defilade.rules.picture cimport Picture

cpdef dict own_defence(rules, unit, weapon)
cdef _elevation(Picture picture, shot, leapt_from)
cdef _add_attack(Picture picture, shot, leapt_from)
cdef _add_cover(rules, shot, cover)
cdef _add_defence(Picture picture, shot, target, armored)
cdef _add_d10(Picture picture, shot, target)
cpdef dict house_modifiers(Picture picture, shot)
cdef _finish(Picture picture, shot)
cpdef size_up(Picture picture, attacker, target, weapon, limb=*, leapt_from=*)
cpdef size_up_empty(Picture picture, attacker, cell, weapon, sight=*)
cpdef size_up_cell(Picture picture, attacker, cell, weapon)
cpdef size_up_spot(Picture picture, spotter, target)
