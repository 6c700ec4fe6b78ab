import cython

from glsprites.checks.values cimport integer, number
from glsprites.kernel.quad cimport Quad, cut

cdef class SourceFields:
    cdef public object width, height, source_left, source_top, source_width, source_height
    cdef public object frames_across, current_frame

cpdef (double, double, double, double) source_of(SourceFields sprite) except *

@cython.final
@cython.no_gc
cdef class Cutter:
    cdef Quad quad, whole
    cdef double x, y
    cdef object width, height, left, top, across, down, columns, frame

    cdef Quad quad_for(self, SourceFields sprite, Quad whole, double x, double y)
    cdef bint _knows(self, SourceFields sprite) except -1
    cdef void _cut(self, SourceFields sprite, Quad whole, double x, double y) except *

cdef object _fixed(value)
