from defilade.board.paths cimport Search
from defilade.rules.picture cimport Picture
