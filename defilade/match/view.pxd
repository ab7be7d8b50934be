from defilade.match cimport checks, previews
from defilade.rules cimport movement
