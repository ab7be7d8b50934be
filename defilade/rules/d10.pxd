from defilade.rules.picture cimport Picture

cpdef concealment(Picture picture, attacker, target, direct, weapon)
cdef _against(rules, weapon, worth)
cdef list _engaging(Picture picture, target)
cpdef shield_cover(Picture picture, attacker, target, weapon)
cdef list _bodies(Picture picture, attacker, target)
cdef _lesser(rules, pair, counted)
cdef _in_the_way(Picture picture, attacker, target, body)
cpdef cover_bands(Picture picture, attacker, target, weapon, cover, direct)
cdef _body_bands(bodies, cap)
