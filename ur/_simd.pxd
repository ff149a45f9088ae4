# What Cython code uses of simd.h.

cdef extern from "ur/simd.h" nogil:
    ctypedef struct Eight:
        pass

    Eight splat8(float a)
    Eight load8(const float* source)
    Eight gather8(const float* source, size_t step)
    void store8(float* target, Eight a)
    Eight add8(Eight a, Eight b)
    Eight sub8(Eight a, Eight b)
    Eight mul8(Eight a, Eight b)
    Eight max8(Eight a, Eight b)
    Eight if_above8(Eight x, Eight y, Eight a, Eight b)
    bint any_above8(Eight a, float b)
    float sum8(Eight a)
    float larger(float a, float b)
