from defilade.rules.picture cimport Picture
