/* A small Othello engine that speaks plytune's protocol (docs/engines.md).
 *
 *     cc -O2 -o othello othello.c
 *     ./othello [focus=N] [calm=X]
 *
 * Its two parameters are planted, to test a tuner on a problem whose answer is known. The further
 * they are from BEST_FOCUS and BEST_CALM, the more often it plays a random move instead of the one
 * that it would search for. They do nothing else.
 */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BEST_FOCUS 70
#define BEST_CALM 0.3

#define CORNERS 0x8100000000000081u
#define NOT_COLUMN_A 0xFEFEFEFEFEFEFEFEu
#define NOT_COLUMN_H 0x7F7F7F7F7F7F7F7Fu
#define INFINITE 1000000
#define DEFAULT_DEPTH 2
#define SPACES " \r\n"

typedef uint64_t Squares; /* bit 0 is a1, and bit 7 is h1 */
typedef struct { Squares own, enemy; } Position; /* `own` is the side to move */

static int focus = 30;
static double calm = 0.7;
static uint64_t random_state;
static long long nodes;

/* The rules */

static int count(Squares squares) {
    int total = 0;
    for (; squares; squares &= squares - 1) total++;
    return total;
}

static Squares lowest(Squares squares) { return squares & (~squares + 1); }

static inline Squares step(Squares squares, int direction) {
    static const int shifts[4] = {1, 7, 8, 9};
    static const Squares forward[4] = {NOT_COLUMN_A, NOT_COLUMN_H, UINT64_MAX, NOT_COLUMN_A};
    int line = direction / 2;
    return direction % 2 ? (squares & forward[line]) >> shifts[line]
                         : (squares << shifts[line]) & forward[line];
}

/* The unbroken runs of `discs` that begin one step from an origin. */
static inline Squares runs(Squares origins, Squares discs, int direction) {
    Squares found = 0;
    while ((origins = step(origins, direction) & discs)) found |= origins;
    return found;
}

static Squares legal_moves(Position p) {
    Squares moves = 0;
    for (int direction = 0; direction < 8; direction++)
        moves |= step(runs(p.own, p.enemy, direction), direction);
    return moves & ~(p.own | p.enemy);
}

/* A move is one square, or none for a pass. */
static Position play(Position p, Squares move) {
    Squares flipped = 0;
    for (int direction = 0; direction < 8; direction++) {
        Squares run = runs(move, p.enemy, direction);
        if (step(run, direction) & p.own) flipped |= run;
    }
    return (Position){p.enemy ^ flipped, p.own | move | flipped};
}

/* The search */

static int search(Position p, int depth, int alpha, int beta, Squares *best_move) {
    Squares moves = legal_moves(p), reply;
    nodes++;
    if (depth <= 0 || !moves) {
        Squares theirs = legal_moves(play(p, 0));
        if (!moves && !theirs) return 1000 * (count(p.own) - count(p.enemy));
        if (depth > 0) return -search(play(p, 0), depth - 1, -beta, -alpha, &reply);
        int corners = count(p.own & CORNERS) - count(p.enemy & CORNERS);
        return 10 * corners + count(moves) - count(theirs);
    }
    for (; moves && alpha < beta; moves &= moves - 1) {
        int score = -search(play(p, lowest(moves)), depth - 1, -beta, -alpha, &reply);
        if (score > alpha) {
            alpha = score;
            *best_move = lowest(moves);
        }
    }
    return alpha;
}

/* From 0 up to 1, by Knuth's linear congruential generator. */
static double random_share(void) {
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return (double)(random_state >> 32) / 4294967296.0;
}

/* It is 0 at the planted values, and one half at a distance of half a parameter's range. */
static double chance_of_random_move(void) {
    double x = (focus - BEST_FOCUS) / 100.0, y = calm - BEST_CALM;
    return (x * x + y * y) / (x * x + y * y + 0.25);
}

static Squares choose(Position p, int depth) {
    Squares moves = legal_moves(p), best_move = lowest(moves);
    if (random_share() < chance_of_random_move()) {
        for (int skip = (int)(random_share() * count(moves)); skip > 0; skip--) moves &= moves - 1;
        return lowest(moves);
    }
    search(p, depth, -INFINITE, INFINITE, &best_move);
    return best_move;
}

/* The protocol */

static const char *next_word(void) {
    const char *word = strtok(NULL, SPACES);
    return word ? word : "";
}

static void set(const char *name, const char *value) {
    if (!strcmp(name, "focus")) focus = atoi(value);
    else if (!strcmp(name, "calm")) calm = atof(value);
    else printf("error there is no parameter %s\n", name);
}

/* Eight rows of B, W and '.' joined by '/', and then the side to move. */
static Position read_position(void) {
    const char *rows = next_word(), *side = next_word();
    Position p = {0, 0};
    for (Squares square = 1; *rows; rows++) {
        if (*rows == '/') continue;
        if (*rows == *side) p.own |= square;
        else if (*rows != '.') p.enemy |= square;
        square <<= 1;
    }
    return p;
}

static Squares read_move(const char *word) {
    if (!strcmp(word, "pass")) return 0;
    return (Squares)1 << ((8 * (word[1] - '1') + word[0] - 'a') & 63);
}

/* It searches to a fixed depth, and ignores `nodes` and `movetime`. */
static void go(Position p) {
    int depth = DEFAULT_DEPTH;
    for (const char *word; *(word = next_word());)
        if (!strcmp(word, "depth")) depth = atoi(next_word());
    nodes = 0;
    Squares move = choose(p, depth);
    int square = count(move - 1);
    if (move) printf("bestmove %c%d nodes %lld\n", 'a' + square % 8, 1 + square / 8, nodes);
    else puts("bestmove pass");
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        const char *name = strtok(argv[i], "=");
        if (name) set(name, next_word());
    }
    Position position = {0, 0};
    char line[4096];
    while (fgets(line, sizeof line, stdin)) {
        const char *command = strtok(line, SPACES);
        if (!command) continue;
        if (!strcmp(command, "game")) {
            printf("option focus int %d 0 100\n", focus);
            printf("option calm real %g 0 1\n", calm);
            puts(strcmp(next_word(), "othello") ? "error I play only othello" : "ready");
        } else if (!strcmp(command, "set")) {
            const char *name = next_word();
            set(name, next_word());
        } else if (!strcmp(command, "newgame")) {
            random_state = strtoull(next_word(), NULL, 10);
            puts("ready");
        } else if (!strcmp(command, "position")) {
            position = read_position();
        } else if (!strcmp(command, "moves")) {
            for (const char *word; *(word = next_word());)
                position = play(position, read_move(word));
        } else if (!strcmp(command, "go")) {
            go(position);
        } else if (!strcmp(command, "quit")) {
            break;
        }
        fflush(stdout); /* or the answer waits in a buffer, and plytune waits for it */
    }
    return 0;
}
