import cython

from glsprites.checks.values cimport fraction, is_sequence, number, point
from glsprites.checks.values cimport order as checked_order, scale as checked_scale
from glsprites.kernel.buffer cimport Buffer, push
from glsprites.kernel.calls cimport buffer_of
from glsprites.kernel.look cimport Look, checked_look, checked_mask_id, checked_params, copy_of
from glsprites.kernel.look cimport packed_tint
from glsprites.kernel.quad cimport Quad, as_frame, quad_of
from glsprites.kernel.source cimport Cutter, SourceFields, source_of

cdef class SpriteFields(SourceFields):
    cdef public object manager, shadow_depth, visible
    cdef object __x, __y, __texture, __frame, __plain_class
    cdef bint __x_is_left, __y_is_top, __has_two_scales
    cdef double __origin_x, __origin_y
    cdef Quad __whole
    cdef Look __look
    cdef Cutter __cutter

    cdef bint _is_plain_sprite(self) except -1
    cdef void _copy_private_fields(self, SpriteFields other) except *
    cdef tuple _unset_twins(self)
    cdef void _copy_place(self, SpriteFields other) except *
    @cython.locals(origin_x=double, origin_y=double)
    cdef void _push_fields(self, Buffer buffer, double right, double down) except *

cdef (double, double, double, double) _margins(SpriteFields sprite, frame, texture) except *
cpdef void record_sprite(SpriteFields sprite, Buffer buffer, double right=*, double down=*) except *
cpdef void record_each(things, Buffer buffer, record_other) except *
@cython.locals(plain=SpriteFields)
cpdef SpriteFields resolved(SpriteFields sprite)
cpdef dict stored_fields(SpriteFields sprite)
@cython.locals(plain=SpriteFields)
cpdef void restore(SpriteFields sprite, dict stored) except *
cdef void _show(sprite, frame) except *
