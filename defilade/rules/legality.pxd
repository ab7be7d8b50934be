from defilade.rules.picture cimport Picture

cpdef range_fault(Picture picture, origin, cell, weapon)
cpdef attack_fault(Picture picture, attacker, target, weapon, limb=*, spotted=*)
cpdef cell_fault(Picture picture, attacker, cell, weapon)
cpdef spot_fault(Picture picture, spotter, target)
