from defilade.rules.picture cimport Picture

cpdef hits(d20, need)
cpdef body_need(Picture picture, shot, body)
cpdef land(Picture picture, shot, d20, d10, limb)
