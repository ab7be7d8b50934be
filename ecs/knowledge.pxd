from defilade.board.troops cimport Troops
from defilade.rules.picture cimport Picture


cdef class Knowledge(Picture):
    cdef public object side, clock, result, points, declared
    cdef public dict conceded, ammo, blinded, contacts, last_seen, scenery
