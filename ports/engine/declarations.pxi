# ur.h and private.h, as Cython sees them.

cdef extern from "private.h" nogil:
    enum:
        UR_NOBODY, UR_LIGHT, UR_DARK, UR_MAX_PIECES, UR_MAX_MOVES, UR_MAX_DEPTH, UR_MAX_LEVEL, UR_DEPTH_ZERO

    ctypedef enum ur_error:
        UR_OK, UR_NO_ENGINE, UR_NULL_ARGUMENT
        UR_BAD_KEY, UR_BAD_SQUARE, UR_BAD_PIECES, UR_TILE_TAKEN, UR_BOTH_WON, UR_BAD_TURN, UR_BAD_ROLL
        UR_MUST_ROLL, UR_GAME_OVER, UR_ILLEGAL_MOVE
        UR_BAD_DEPTH, UR_BAD_SECONDS, UR_BAD_LEVEL, UR_OPTIONS_CLASH

    ctypedef struct ur_rules:
        const char* name
        int pieces, length
        uint32_t rosettes

    ctypedef struct ur_pieces:
        int count, home, waiting
        int squares[UR_MAX_PIECES]

    ctypedef struct ur_position:
        ur_pieces sides[2]
        int turn, roll, winner

    ctypedef struct ur_move:
        int src, dst, capture, extra_roll

    ctypedef struct ur_choice:
        ur_move move
        double win_chance

    ctypedef struct ur_options:
        double seconds
        int depth, selective, level
        uint64_t* random

    ctypedef struct BuiltIn:
        const char* name
        const char* alias
        int kind, version, proven_depth, margins_a_judge
        const void* rules
        const void* tables
        const void* rows
        const void* heads
        const void* margins

    const BuiltIn* ur_built_in

    ctypedef void (*Build "Decide*")(void*, uint64_t, const ur_options*, int, void*) noexcept nogil
    Build ur_fastest_build()
