# The figures that every move or attack reads. The rest are ordinary attributes.
cdef class Figures:
    cdef dict __dict__
    cdef public object cover_model, detection, flanking
    cdef public bint concealment_roll, shields, creature_cover, blocking, surprise, elevation_bonus
    cdef public bint weapon_bonus_d10, keen_bonus, corner_cover, penetration, destruction
    cdef public long sight_limit, points_per_speed, melee_levels, steps_per_unit, extra_steps
    cdef public long base_defence, alarm_range, ground_evasion, difficult_evasion
    cdef public long body_cover, melee_body_cover, body_size_cover, body_cover_cap
    cdef public long cover_cap_melee, cover_cap_ranged, half_cover_evasion, full_cover_evasion
