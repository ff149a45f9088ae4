# ur.h and private.h, as Cython sees them.

cdef extern from "private.h" nogil:
    enum:
        UR_NOBODY, UR_LIGHT, UR_DARK, UR_MAX_PIECES, UR_MAX_MOVES, UR_MAX_DEPTH, UR_MAX_LEVEL, UR_DEPTH_ZERO

    ctypedef enum ur_error:
        UR_OK, UR_NO_ENGINE, UR_NULL_ARGUMENT
        UR_BAD_KEY, UR_BAD_SQUARE, UR_BAD_PIECES, UR_TILE_TAKEN, UR_BOTH_WON, UR_BAD_TURN, UR_BAD_ROLL
        UR_MUST_ROLL, UR_GAME_OVER, UR_ILLEGAL_MOVE
        UR_BAD_DEPTH, UR_BAD_SECONDS, UR_BAD_LEVEL, UR_OPTIONS_CLASH
        UR_BAD_SIDE, UR_NO_PERFECT_MOVES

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

    ctypedef struct Settings:
        uint64_t pieces, safe_rosettes, rosette_rolls, capture_rolls, exact_exit
        uint64_t rosettes, safe_squares, entry_rolls, repeat_rolls

    ctypedef struct Path:
        int length
        const char* const* tiles[2]

    ctypedef struct Variant:
        Settings settings
        const Path* path
        int* odds
        char* name

    ctypedef struct BuiltIn:
        const char* variant
        const char* bytes

    const BuiltIn* ur_nets
    const char* const* ur_variants
    const double* ur_classic_weights
    const char* ur_read_name(const char* name, Variant* variant)

    ctypedef void (*Build "Decide*")(void*, uint64_t, const ur_options*, int, void*) noexcept nogil
    Build ur_fastest_build()
