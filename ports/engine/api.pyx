"""The functions of ur.h: each checks its arguments, and calls the package's own rules or search.

This module is never initialised, so it can use no Python object and no module variable.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset, strcmp

from .. cimport _core as core
from .._core cimport NO_MOVE, NO_ROLL, Pieces, Position, Rules, Squares, Step, key_dark_turn, key_position, key_roll
from .._rule_tables cimport RuleBook, compile_rules
from ..evaluation.classic_tables cimport ClassicWeights, fill_classic
from ..evaluation.compiled cimport NET, ClassicTables, MoveValues, NetIndex, NetTables, int16_t
from ..evaluation.corrections cimport Corrections
from ..evaluation.margins cimport take_margins
from ..rules.dice cimport absorb_seed
from .walk cimport (
    BEST_MOVE, BEST_VALUE, EVERY_VALUE, LIKELY_MOVE, POLL_NODES, Entry, Goal, Search, forget, take_rules,
)

include "declarations.pxi"

cdef enum:
    DEFAULT_DEPTH = 5
    CAPACITY = 1 << 19  # entries in each half of the transposition table: 16 MB in all

# The start of a net as export.py writes it. The rows follow, then the heads and the margins.
cdef struct ExportedNet:
    int version, rows, heads_at, margins_at
    char padding[48]  # which aligns the rows
    NetIndex index

# The transposition table. Engines that share one take turns, and each empties it when its turn comes.
cdef struct Table:
    Entry entries[2 * CAPACITY + 1]
    const void* user
    uint32_t epoch

cdef public struct ur_engine:
    NetTables net
    ClassicTables classic
    Search search
    Table* table
    Rules rules
    Variant variant
    Build decide
    double deadline
    uint64_t random


cdef public const char* ur_variant(int index) noexcept nogil:
    cdef const char* const* name = ur_variants
    while index and name[0]:
        name, index = name + 1, index - 1
    return name[0]


cdef public ur_engine* ur_open(const char* name) noexcept nogil:
    return ur_open_with(name, NULL, NULL)


cdef public ur_engine* ur_open_with(const char* name, const char* evaluator, const char** why) noexcept nogil:
    cdef ur_engine* engine = <ur_engine*>calloc(1, sizeof(ur_engine))
    cdef void* table = calloc(1, sizeof(Table))
    cdef const char* problem = "there is not enough memory for an engine"
    if engine and table:
        problem = ur_set_up(engine, table, name, evaluator)
    if not problem:
        return engine
    if why:
        why[0] = problem
    free(table)
    free(engine)
    return NULL


cdef public int ur_engine_bytes() noexcept nogil:
    return sizeof(ur_engine)


cdef public int ur_table_bytes() noexcept nogil:
    return sizeof(Table)


cdef public const char* ur_set_up(ur_engine* engine, void* table, const char* name,
                                  const char* evaluator) noexcept nogil:
    memset(engine, 0, sizeof(ur_engine))
    cdef const char* problem = ur_read_name(name, &engine.variant)
    if problem:
        return problem
    cdef const Settings* given = &engine.variant.settings
    cdef const Path* path = engine.variant.path
    cdef Search* search = &engine.search
    compile_rules(&engine.rules, RuleBook(
        length=path.length, light_tiles=path.tiles[UR_LIGHT], dark_tiles=path.tiles[UR_DARK], odds=engine.variant.odds,
        pieces=given.pieces, rosettes=given.rosettes, safe_squares=given.safe_squares,
        entry_rolls=given.entry_rolls, repeat_rolls=given.repeat_rolls, safe_rosettes=given.safe_rosettes,
        rosette_rolls=given.rosette_rolls, capture_rolls=given.capture_rolls, exact_exit=given.exact_exit,
    ))
    engine.decide, engine.random = ur_fastest_build(), absorb_seed(<size_t>engine, <uint64_t>(core.now() * 1e9))
    engine.table = <Table*>table
    engine.table.user = NULL  # A freed engine at this same address may have left its entries there.
    search.entries, search.capacity = engine.table.entries, CAPACITY
    search.host, search.poll, search.prune = engine, poll_clock, True
    take_rules(search, &engine.rules)
    return take_evaluator(engine, evaluator)


cdef const char* take_evaluator(ur_engine* engine, const char* name) noexcept nogil:
    # Returns NULL, or why there is no such evaluator.
    cdef const BuiltIn* net = ur_find(ur_nets, engine)
    if not name:
        name = <const char*>"net" if net.variant else <const char*>"classic"
    if strcmp(name, "classic") == 0:
        engine.search.kind = fill_classic(&engine.classic, &engine.rules, <const ClassicWeights*>ur_classic_weights)
        engine.search.weights = &engine.classic
    elif strcmp(name, "net") != 0:
        return "the evaluator must be net or classic"
    elif not net.variant:
        return "no net is built in for these rules: use classic, or train and keep a net and build it in with VARIANTS"
    else:
        engine.search.kind, engine.search.weights = NET, &engine.net
        if net.bytes:
            ur_take_net(engine, net.bytes)
    return NULL


cdef public const BuiltIn* ur_find(const BuiltIn* listed, const ur_engine* engine) noexcept nogil:
    # The entry for the engine's rules, or else the blank one at the end.
    while listed.variant and strcmp(listed.variant, engine.variant.name):
        listed += 1
    return listed


cdef public void ur_take_net(ur_engine* engine, const char* data) noexcept nogil:
    cdef const ExportedNet* net = <const ExportedNet*>data
    memcpy(&engine.net.index, &net.index, sizeof(NetIndex))
    engine.net.rows, engine.net.heads, engine.net.version = <const int16_t*>(net + 1), data + net.heads_at, net.version
    take_margins(&engine.search.margins, <const uint8_t*>data + net.margins_at, net.rows)


cdef public void ur_close(ur_engine* engine) noexcept nogil:
    if engine:
        free(engine.table)
        free(engine)


cdef public ur_error ur_rules_of(const ur_engine* engine, ur_rules* out) noexcept nogil:
    if not engine or not out:
        return missing(engine)
    cdef const Rules* rules = &engine.rules
    out[0] = ur_rules(engine.variant.name, rules.pieces, rules.length, rules.rosettes)
    return UR_OK


cdef public const Variant* ur_variant_of(const ur_engine* engine) noexcept nogil:
    return &engine.variant


cdef public const char* ur_evaluator(const ur_engine* engine) noexcept nogil:
    if not engine:
        return NULL
    return <const char*>"net" if engine.search.kind == NET else <const char*>"classic"


cdef public ur_error ur_tile(const ur_engine* engine, int side, int square, const char** tile) noexcept nogil:
    if not engine or not tile:
        return missing(engine)
    if side != UR_LIGHT and side != UR_DARK:
        return UR_BAD_SIDE
    if not 1 <= square <= engine.rules.length:
        return UR_BAD_SQUARE
    tile[0] = engine.variant.path.tiles[side][square - 1]
    return UR_OK


cdef public ur_error ur_roll_chances(const ur_engine* engine, double* chances) noexcept nogil:
    if not engine or not chances:
        return missing(engine)
    memcpy(chances, engine.rules.chances, sizeof(engine.rules.chances))
    return UR_OK


cdef public ur_error ur_start(const ur_engine* engine, uint64_t* key) noexcept nogil:
    if not engine or not key:
        return missing(engine)
    key[0] = core.make_key(core.start(&engine.rules), False, NO_ROLL)
    return UR_OK


cdef public ur_error ur_key_of(const ur_engine* engine, const ur_position* given, uint64_t* key) noexcept nogil:
    if not engine or not given or not key:
        return missing(engine)
    cdef const Rules* rules = &engine.rules
    cdef Position sides
    cdef ur_error error = place(rules, &given.sides[UR_LIGHT], &sides.me)
    if not error:
        error = place(rules, &given.sides[UR_DARK], &sides.you)
    if error:
        return error
    if given.turn != UR_LIGHT and given.turn != UR_DARK:
        return UR_BAD_TURN
    cdef uint64_t made = core.make_key(core.swapped_if(sides, given.turn), given.turn, NO_ROLL)
    if not core.key_is_valid(rules, made):
        return UR_TILE_TAKEN if sides.me | sides.you else UR_BOTH_WON
    if given.roll != NO_ROLL:
        return ur_with_roll(engine, made, given.roll, key)
    key[0] = made
    return UR_OK


cdef public ur_error ur_position_of(const ur_engine* engine, uint64_t key, ur_position* out) noexcept nogil:
    cdef ur_error error = check_key(engine, key, out)
    if error:
        return error
    cdef Position position = key_position(key), sides = core.swapped_if(position, key_dark_turn(key))
    memset(out, 0, sizeof(ur_position))
    list_pieces(&engine.rules, sides.me, &out.sides[UR_LIGHT])
    list_pieces(&engine.rules, sides.you, &out.sides[UR_DARK])
    out.turn, out.roll = key_dark_turn(key), key_roll(key)
    out.winner = UR_LIGHT if not sides.me else UR_DARK if not sides.you else UR_NOBODY
    return UR_OK


cdef public ur_error ur_hit_chance(const ur_engine* engine, uint64_t key, int side, int square,
                                   double* chance) noexcept nogil:
    cdef ur_error error = check_key(engine, key, chance)
    if error:
        return error
    if side != UR_LIGHT and side != UR_DARK:
        return UR_BAD_SIDE
    if not 0 <= square <= engine.rules.length + 1:
        return UR_BAD_SQUARE
    cdef Position position = core.swapped_if(key_position(key), side != key_dark_turn(key))
    cdef Pieces hunter = core.step(&engine.rules, position, square, 0).after.you  # less any piece on that tile
    cdef double odds = 0 if core.finished(position) else core.hit_odds(&engine.rules, hunter, square)
    chance[0] = odds / engine.rules.throws
    return UR_OK


cdef public uint64_t ur_absorb_seed(uint64_t stream, uint64_t word) noexcept nogil:
    return absorb_seed(stream, word)


cdef public uint64_t ur_seed(uint64_t seed) noexcept nogil:
    return absorb_seed(0, seed)


cdef public ur_error ur_roll(const ur_engine* engine, uint64_t* random, int* roll) noexcept nogil:
    if not engine or not random or not roll:
        return missing(engine)
    roll[0] = core.throw_dice(&engine.rules, random)
    return UR_OK


cdef public ur_error ur_with_roll(const ur_engine* engine, uint64_t key, int roll, uint64_t* rolled) noexcept nogil:
    cdef ur_error error = check_key(engine, key, rolled)
    if error:
        return error
    if not 0 <= roll < core.ROLLS or not engine.rules.odds[roll]:
        return UR_BAD_ROLL
    if core.finished(key_position(key)):
        return UR_GAME_OVER
    rolled[0] = core.make_key(key_position(key), key_dark_turn(key), roll)
    return UR_OK


cdef public ur_error ur_legal_moves(const ur_engine* engine, uint64_t key, ur_move* moves, int* count) noexcept nogil:
    cdef ur_error error = check_decision(engine, key, moves if count else NULL)
    if error == UR_GAME_OVER:
        count[0] = 0
        return UR_OK
    if error:
        return error
    cdef Squares left = core.movable(&engine.rules, key_position(key), key_roll(key))
    cdef int at
    count[0] = max(core.count(left), 1)
    for at in range(count[0]):
        moves[at] = move_from(engine, key, core.lowest(left) if left else NO_MOVE)
        left &= left - 1
    return UR_OK


cdef public ur_error ur_play(const ur_engine* engine, uint64_t key, ur_move move, uint64_t* after) noexcept nogil:
    cdef ur_move legal[UR_MAX_MOVES]
    cdef int at, count
    cdef ur_error error = check_decision(engine, key, after)
    if error:
        return error
    cdef Step made = Step(key_position(key), False, False)
    ur_legal_moves(engine, key, legal, &count)
    for at in range(count):
        # A flag may be left out, but one that claims what does not happen comes from another position.
        if (
            move.src == legal[at].src and move.dst == legal[at].dst
            and (legal[at].capture or not move.capture) and (legal[at].extra_roll or not move.extra_roll)
        ):
            if move.dst:
                made = core.step(&engine.rules, made.after, move.src, key_roll(key))
            after[0] = core.make_key(core.to_roll(made), key_dark_turn(key) ^ (not made.again), NO_ROLL)
            return UR_OK
    return UR_ILLEGAL_MOVE


cdef public ur_error ur_best_move(ur_engine* engine, uint64_t key, const ur_options* options,
                                  ur_move* move) noexcept nogil:
    cdef MoveValues moves
    cdef ur_error error = check_decision(engine, key, move)
    if not error:
        error = run_search(engine, key, options, BEST_MOVE, &moves)
    if not error:
        move[0] = move_from(engine, key, moves.sources[moves.best])
    return error


cdef public ur_error ur_corrected_move(ur_engine* engine, uint64_t key, const char* corrections,
                                       ur_move* move) noexcept nogil:
    if not corrections or engine.search.kind != NET:
        return UR_NO_PERFECT_MOVES
    engine.search.corrections = <const Corrections*>corrections
    cdef ur_error error = ur_best_move(engine, key, NULL, move)
    engine.search.corrections = NULL
    return error


cdef public ur_error ur_analyse(ur_engine* engine, uint64_t key, const ur_options* options, ur_choice* choices,
                                int* count) noexcept nogil:
    cdef MoveValues moves
    cdef int at, to
    cdef ur_error error = check_decision(engine, key, choices if count else NULL)
    if not error:
        error = run_search(engine, key, options, EVERY_VALUE, &moves)
    if error:
        return error
    for at in range(moves.count):  # An insertion sort, which keeps equal moves in order.
        to = at
        while to and choices[to - 1].win_chance < moves.chances[at]:
            choices[to] = choices[to - 1]
            to -= 1
        choices[to] = ur_choice(move_from(engine, key, moves.sources[at]), moves.chances[at])
    count[0] = moves.count
    return UR_OK


cdef public ur_error ur_win_chance(ur_engine* engine, uint64_t key, const ur_options* options,
                                   double* chance) noexcept nogil:
    cdef MoveValues moves
    cdef ur_error error = check_key(engine, key, chance)
    if not error:
        error = run_search(engine, key, options, BEST_VALUE, &moves)
    if not error:
        chance[0] = moves.chances[moves.best]
    return error


cdef ur_error run_search(ur_engine* engine, uint64_t key, const ur_options* options, Goal goal,
                         MoveValues* out) noexcept nogil:
    cdef ur_options asked = options[0] if options else ur_options(0, 0, 0, 0, NULL)
    cdef int depth = asked.depth if asked.depth else UR_MAX_DEPTH if asked.seconds else DEFAULT_DEPTH
    if depth == UR_DEPTH_ZERO and key_roll(key) == NO_ROLL:
        depth = 0
    elif not 1 <= depth <= UR_MAX_DEPTH:
        return UR_BAD_DEPTH
    if not 0 <= asked.seconds < INFINITY:
        return UR_BAD_SECONDS
    if not 0 <= asked.level <= UR_MAX_LEVEL:
        return UR_BAD_LEVEL
    if (asked.level or asked.selective) and goal != BEST_MOVE:
        return UR_OPTIONS_CLASH
    if asked.level and (asked.depth or asked.seconds or asked.selective):
        return UR_OPTIONS_CLASH
    if core.finished(key_position(key)):
        out.best, out.chances[0] = 0, key_position(key).me == 0
        return UR_OK
    if engine.table.user != engine:
        engine.search.epoch = engine.table.epoch
        forget(&engine.search)
        engine.table.user, engine.table.epoch = engine, engine.search.epoch
    engine.deadline = core.now() + asked.seconds if asked.seconds else INFINITY
    engine.search.nodes, engine.search.next_poll = 0, POLL_NODES
    asked.depth, asked.random = depth, asked.random if asked.random else &engine.random
    engine.decide(&engine.search, key, &asked, LIKELY_MOVE if asked.selective else goal, out)
    return UR_OK


cdef void poll_clock(Search* search) noexcept nogil:
    cdef double deadline = (<ur_engine*>search.host).deadline
    if deadline != INFINITY and search.depth > 0 and core.now() >= deadline:
        search.stopped = True


cdef inline ur_error missing(const ur_engine* engine) noexcept nogil:
    return UR_NULL_ARGUMENT if engine else UR_NO_ENGINE


cdef ur_error check_key(const ur_engine* engine, uint64_t key, const void* out) noexcept nogil:
    if not engine or not out:
        return missing(engine)
    return UR_OK if core.key_is_valid(&engine.rules, key) else UR_BAD_KEY


cdef ur_error check_decision(const ur_engine* engine, uint64_t key, const void* out) noexcept nogil:
    cdef ur_error error = check_key(engine, key, out)
    if error:
        return error
    return UR_GAME_OVER if core.finished(key_position(key)) else UR_MUST_ROLL if key_roll(key) == NO_ROLL else UR_OK


cdef ur_move move_from(const ur_engine* engine, uint64_t key, int source) noexcept nogil:
    if source == NO_MOVE:
        return ur_move(0, 0, False, False)
    cdef Step made = core.step(&engine.rules, key_position(key), source, key_roll(key))
    return ur_move(source, core.landing(&engine.rules, source, key_roll(key)), made.capture, made.again)


cdef ur_error place(const Rules* rules, const ur_pieces* given, Pieces* side) noexcept nogil:
    # As in Python, the listed squares may include 0 for a waiting piece, and length + 1 for one that is home.
    cdef int at, square, waiting
    if not (0 <= given.count <= rules.pieces and 0 <= given.home <= rules.pieces - given.count):
        return UR_BAD_PIECES
    side[0], waiting = 0, rules.pieces - given.count - given.home
    for at in range(given.count):
        square = given.squares[at]
        if not 0 <= square <= rules.length + 1:
            return UR_BAD_SQUARE
        if side[0] & rules.piece[square] & core.BOARD:
            return UR_TILE_TAKEN
        side[0] += rules.piece[square]
    side[0] += waiting * core.TRAY
    return UR_OK


cdef void list_pieces(const Rules* rules, Pieces side, ur_pieces* out) noexcept nogil:
    cdef Squares left = side & core.BOARD
    out.home, out.waiting = core.home(rules, side), core.waiting(side)
    while left:
        out.squares[out.count] = core.lowest(left)
        out.count += 1
        left &= left - 1
