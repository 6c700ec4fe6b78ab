import cython

from glsprites.checks.values cimport fraction, integer, is_sequence, number, point
from glsprites.checks.values cimport order as checked_order, scale as checked_scale
from glsprites.kernel.buffer cimport Buffer, push
from glsprites.kernel.calls cimport buffer_of
from glsprites.kernel.look cimport Look, checked_look, checked_mask_id, checked_params, copy_of
from glsprites.kernel.look cimport packed_tint
from glsprites.kernel.quad cimport Quad, as_frame, cut, quad_of

cdef class _Cutter

cdef class SpriteFields:
    cdef public object manager, width, height, source_left, source_top, source_width
    cdef public object source_height, frames_across, current_frame, shadow_depth, visible
    cdef object __x, __y, __texture, __frame, __plain_class
    cdef bint __x_is_left, __y_is_top, __has_two_scales
    cdef double __origin_x, __origin_y
    cdef Quad __whole
    cdef Look __look
    cdef _Cutter __cutter

    cdef bint _is_plain_sprite(self) except -1
    cdef void _copy_private_fields(self, SpriteFields other) except *
    cdef tuple _unset_twins(self)
    cdef void _copy_place(self, SpriteFields other) except *
    @cython.locals(origin_x=double, origin_y=double)
    cdef void _push_fields(self, Buffer buffer, double right, double down) except *

@cython.final
@cython.no_gc
cdef class _Cutter:
    cdef Quad quad, whole
    cdef double x, y
    cdef object width, height, left, top, across, down, columns, frame

    cdef Quad quad_for(self, SpriteFields sprite, Quad whole, double x, double y)
    cdef bint _knows(self, SpriteFields sprite) except -1
    cdef void _cut(self, SpriteFields sprite, Quad whole, double x, double y) except *

cdef object _fixed(value)
cdef (double, double, double, double) _margins(SpriteFields sprite, frame, texture) except *
cpdef void record_sprite(SpriteFields sprite, Buffer buffer, double right=*, double down=*) except *
cpdef void record_each(things, Buffer buffer, record_other) except *
@cython.locals(plain=SpriteFields)
cpdef SpriteFields resolved(SpriteFields sprite)
cpdef dict stored_fields(SpriteFields sprite)
@cython.locals(plain=SpriteFields)
cpdef void restore(SpriteFields sprite, dict stored) except *
cpdef (double, double, double, double) source_of(SpriteFields sprite) except *
cdef void _show(sprite, frame) except *
