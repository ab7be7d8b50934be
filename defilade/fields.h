/* Reading fields from compiled code.

   Units, rulesets, components and events are msgspec structs, whose fields are slots. The
   interpreter remembers where a slot lies, but Cython looks it up by name on every read, which
   would be a seventh of an order's time. So setup.py gives each read a `Field` to remember in. */

#include "structmember.h"

typedef struct {
    unsigned int version;  /* of the class: CPython changes it with the class, and never reuses one */
    unsigned int offset;   /* of a slot, or 0 */
    PyGetSetDef *property; /* of a compiled class, or NULL */
} Field;

static Py_NO_INLINE PyObject *learn_field(Field *field, PyObject *object, PyObject *name) {
    PyTypeObject *type = Py_TYPE(object);
    PyObject *found = type->tp_getattro == PyObject_GenericGetAttr ? _PyType_Lookup(type, name) : NULL;
    Field learnt = {type->tp_version_tag, 0, NULL};
    if (found && learnt.version && Py_IS_TYPE(found, &PyMemberDescr_Type)) {
        PyMemberDef *slot = ((PyMemberDescrObject *)found)->d_member;
        if (slot->type == T_OBJECT_EX && PyType_IsSubtype(type, PyDescr_TYPE(found)))
            learnt.offset = (unsigned int)slot->offset;
    } else if (found && learnt.version && Py_IS_TYPE(found, &PyGetSetDescr_Type)) {
        PyGetSetDef *property = ((PyGetSetDescrObject *)found)->d_getset;
        if (property->get && PyType_IsSubtype(type, PyDescr_TYPE(found)))
            learnt.property = property;
    }
    *field = learnt;
    return PyObject_GetAttr(object, name);
}

static Py_NO_INLINE PyObject *read_field(Field *field, PyObject *object, PyObject *name) {
    if (field->version != Py_TYPE(object)->tp_version_tag) return learn_field(field, object, name);
    if (field->offset) {
        PyObject *value = *(PyObject **)((char *)object + field->offset);
        if (value) return Py_NewRef(value);
    } else if (field->property) {
        return field->property->get(object, field->property->closure);
    }
    return PyObject_GetAttr(object, name);
}
