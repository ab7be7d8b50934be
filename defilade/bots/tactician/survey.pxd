cimport cython

from defilade.board.board cimport Board
from defilade.board.grid cimport Grid
from defilade.bots.tactician.exchange cimport Exchange
from defilade.bots.tactician.fighter cimport Arm, Fighter
from defilade.bots.tactician.forces cimport Forces
from defilade.bots.tactician.landscape cimport Landscape

cdef double _LEAVING


@cython.final
@cython.no_gc
@cython.freelist(32)
cdef class Post:
    cdef readonly tuple cell
    cdef readonly double fire, walk
    cdef readonly bint holds
    cdef public double appeal
    cdef public str target
    cdef public bint fires_first, charges
    cdef public bint armed
    cdef double hope
    cdef long stage
    cdef Post next


@cython.locals(post=Post)
cpdef Post post_at(tuple cell, double walk, double appeal, bint holds)
@cython.locals(before=Post)
cdef Post _ranked(Post post, Post first)


@cython.final
cdef class Survey:
    cdef readonly object view, doctrine
    cdef readonly dict tasks
    cdef readonly Forces forces
    cdef readonly Exchange exchange
    cdef readonly double caution
    cdef readonly bint shelled
    cdef object rules
    cdef Landscape land
    cdef Grid grid
    cdef long breadth, radius
    cdef long long salt
    cdef double stakes, lateness
    cdef bint watched, blocking, thorough

    @cython.locals(foe=Fighter, arm=Arm, overwatch=bint)
    cdef note_foes(self, list foes)
    @cython.locals(unit=Fighter, post=Post)
    cpdef dict plan(self)
    @cython.locals(foes=list, posts=list, caution=double, best=Post, foe=Fighter)
    cdef Post best(self, Fighter unit, set taken)
    @cython.locals(steps=long, post=Post, fire=double)
    cdef add_hopes(self, Fighter unit, list posts, list foes)
    @cython.locals(before=double)
    cdef weigh_fire(self, Fighter unit, Post post, list foes, set taken)
    cdef weigh_way(self, Fighter unit, Post post, set taken)
    @cython.locals(cells=list, walks=list, armed=bint, fights=bint, fire=double, foe=Fighter)
    cpdef list posts(self, Fighter unit, list foes, bint moves)
    @cython.locals(board=Board)
    cdef list on_rampart(self, tuple goal, list cells, list walks, list numbers)
    @cython.locals(
        land=Landscape, fights=bint, exits=bint, holds=bint, leaves=bint, post=Post, haste=double, prize=double,
        anchor=double, backup=double, near_enough=double, whim=double, shelter=double,
        walk=double, appeal=double, number=long, cell=tuple,
    )
    cdef list appraise(self, Fighter unit, list cells, list walks, list numbers, bint armed, double fire)
    @cython.locals(near=list, sheltered=list, bare=list, number=long, least=double, walk=double, quarter=long)
    cdef list shortlist(self, list cells, list walks)
    cdef list sift(self, list cells, list bare, list sheltered)
    @cython.locals(mixed=cython.longlong)
    cdef double noise(self, tuple cell) except -1
    @cython.locals(count=int)
    cdef int crowd(self, tuple cell, set taken) except -1
    cpdef bint is_hindered(self, Fighter unit) except -1
    @cython.locals(board=Board)
    cdef bint keeps_height(self, Fighter unit, Fighter foe, bint has_shot) except -1
