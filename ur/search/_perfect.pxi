# The perfect move, by the procedure of evaluation/corrections.pxd. Part of _root.pxi.

from ..evaluation.corrections cimport Contest, perfect_choice, settle


cdef void choose_perfectly(Search* search, Node node, int roll, MoveValues* out) noexcept nogil:
    # `out` gets the one move, and no value.
    cdef MoveList moves
    cdef Contest contest
    cdef int at, chosen = 1, depth = 0, deepest = 1
    list_roll(search, node.position, roll, &moves)
    search.stopped = False
    if moves.total > 2:
        score_listed(search, node, &moves)
        contest.total, contest.leaders, contest.stage = moves.total - 1, moves.total - 1, 0
        for at in range(contest.total):
            contest.moves[at], contest.values[at] = at + 1, moves.scores[at + 1]
        depth = settle(search.corrections, &contest)
        while depth and not search.stopped:
            begin(search, depth)
            for at in range(contest.leaders):
                contest.values[at] = after(search, moves.steps[contest.moves[at]], node.dark_turn, depth - 1, EXACT)
            deepest, depth = depth, settle(search.corrections, &contest)
        chosen = perfect_choice(search.corrections, &contest, node.position, roll)
    out.count, out.best, out.sources[0], search.depth = 1, 0, source_of(node.position, moves.steps[chosen]), deepest
