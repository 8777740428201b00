/*
 * One sealed round and its regroups, for the honest players A and B and the dishonest M.
 * Each is the one seat, and so the voter, of a laptop. sealed.pml has larger tables.
 * check.py runs it. docs/model.md gives the bounds and what is left out.
 *
 * M and the network have no state. Whatever an honest player has sent may arrive anywhere at any
 * later time, or never, and M's message is made up at the moment when a wave needs it.
 */

#ifndef REGROUPS
#define REGROUPS 2                  /* epochs after the first */
#endif
#ifndef REDO_EPOCHS
#define REDO_EPOCHS 0               /* a bit for each epoch whose first lock may say redo */
#endif

/* Safeguards. OFF takes some out. */
#define LOCK_WAVE           1
#define MAJORITY            2
#define REVEAL_ONCE         4
#define WRITE_BEFORE_SEND   8
#define WAVES_ON_DISK       16
#define OLD_HEAD_PROOF      32
#define EQUAL_HEADS         64
#define HALT_ON_PROOF       128
#define STAYERS_NAME_IT     256     /* a regroup locks only a commit wave that its owners name */
#ifndef OFF
#define OFF 0
#endif
#define ON(safeguard) (((OFF) & (safeguard)) == 0)

/* Events. Spin reports a path to any that is in WATCH. */
#define PICK_SEEN_EARLY     1       /* breaks P1 */
#define FINALS_DIFFER       2       /* breaks P3: with no proof */
#define FINAL_LOST          4       /* breaks P3: a regroup drops a final wave, with no proof */
#define FRAMED              8       /* breaks P8 */
/* These must be reachable, or the promises could hold only because nothing happens. */
#define BOTH_PICKS_COUNT    16
#define REVEAL_AFTER_REGROUP 32     /* of a commitment from before it */
#define REVEAL_AFTER_REDO   64
#define HEAD_LOST           128     /* a player's new head doesn't descend from their last */
#define PROOF_HELD          256
#define REGROUP_AS_LOCK     512     /* a pick is opened, with no lock wave before it */
#define OBJECTION_HEEDED    1024    /* an honest one alone keeps a regroup from being the lock */
#define BACK_BUT_NOT_DUE    2048    /* an owner who was left out returns for the reveal */
#ifndef WATCH
#define WATCH (PICK_SEEN_EARLY | FINALS_DIFFER | FINAL_LOST | FRAMED)
#endif
#define HAPPENS(event, condition) assert(!(((WATCH) & (event)) && (condition)))

#define A 0
#define B 1
#define M 2
#define BIT(player) (1 << (player))

/*
 * A place is a rank, (epoch, index), as one number. An epoch has room for a regroup, a settle,
 * each commit and lock, a reveal and a close.
 */
#if REDO_EPOCHS
#define INDEXES 8
#else
#define INDEXES 6
#endif
#define PLACES ((REGROUPS + 1) * INDEXES)
#define EPOCH(place) ((place) / INDEXES)
#define INDEX(place) ((place) % INDEXES)

/* A wave's number stands for its hash. Two versions of one place differ in M's message. */
#define WAVES (2 * PLACES)
#define PLACE(wave) ((wave) / 2)
#define VERSION(wave) ((wave) % 2)
#define NONE 0
#define START 2

mtype = { commit, lock, reveal, close, settle, regroup };

/* An epoch names its roster, so whoever first signs in it fixes who is present. */
byte present[REGROUPS + 1];
#define IS_IN(player, place) (present[EPOCH(place)] & BIT(player))

/* Every message that A and B have sent: the head that it names, and one bit of payload. */
byte named[2 * PLACES];
byte says[PLACES];                  /* by kind: has a commitment, says redo, opens, objects */
#define NAMED(player, place) named[2 * (place) + (player)]
#define SAYS(player, place) ((says[place] >> (player)) & 1)

/* The waves that someone has put together. */
byte parent[WAVES];
mtype phase[WAVES];                 /* what the round needs next */
#define EXISTS(wave) (phase[wave] != 0)
#define EXPECTS(wave) (INDEX(PLACE(wave)) == 0 -> settle : phase[wave])

#define HAS_SIGNED(player, place) (!IS_IN(player, place) || NAMED(player, place) != NONE)
#define ALL_SIGNED(place) (present[EPOCH(place)] && HAS_SIGNED(A, place) && HAS_SIGNED(B, place))
#define PREVIOUS(place) (NAMED(A, place) | NAMED(B, place))
#define FOLLOWS(player, place) (!IS_IN(player, place) || NAMED(player, place) == PREVIOUS(place))
/* An ordinary wave that lacks M's message at most. */
#define IS_READY(place) \
    (INDEX(place) > 0 && PREVIOUS(place) != NONE && FOLLOWS(A, place) && FOLLOWS(B, place))
#define IS_HEAD(place) \
    (EXISTS(2 * (place)) || (IS_READY(place) && EXPECTS(PREVIOUS(place)) != close))

typedef Laptop {
    byte head;
    byte mark;                      /* the highest place signed */
    byte revealed                   /* the place of the commitment that it has opened */
};
Laptop memory[2], disk[2];

/* For P1 alone: the commit wave that a player held when a pick first left their laptop. */
byte first_opened[2];

/* The choices within one step. They are cleared after it, so that equal states match. */
byte me, epoch, roster, place, wave, new_waves;
bool flag;

/* Scratch, which never outlives a d_step. */
hidden byte held[PLACES];           /* bits 0 and 1: that version; bit 2: some version */
hidden byte i, j, step, at, low, high, tip, commits, highest, is_proof, is_opened;
hidden byte stayers, owners, namers, objectors, could_lock;

inline copy(from, to) {
    to.head = from.head; to.mark = from.mark; to.revealed = from.revealed
}

inline hold_nothing() {
    for (j : 0 .. PLACES - 1) { held[j] = 0 }
}

inline hold_chain(last) {
    step = last;
    do
    :: step != NONE ->
        held[PLACE(step)] = held[PLACE(step)] | BIT(VERSION(step));
        step = parent[step]
    :: else -> break
    od
}

/*
 * Whether M's messages in the held waves prove it a cheat. M's regroup gets the benefit of the
 * doubt: as a proof's second message it names the best head that it could, and it is never a first.
 * Nor is its objection held against it: P1, P3 and P8 don't need that proof.
 */
#define NAMES_OLD_HEAD(version) \
    (ON(OLD_HEAD_PROOF) && (held[j] & BIT(version)) && PLACE(parent[2 * j + (version)]) < highest)
inline find_proof() {
    is_proof = false; highest = 0;
    for (j : 1 .. PLACES - 1) {
        if
        :: !held[j] || !IS_IN(M, j)
        :: else ->
            is_proof = is_proof || (held[j] & 3) == 3;
            if
            :: INDEX(j) > 0 -> highest = j - 1
            :: else -> is_proof = is_proof || NAMES_OLD_HEAD(0) || NAMES_OLD_HEAD(1)
            fi
        fi
    }
}

/* Also finds the `stayers`: those present in the lock, or in the regroup that acted as one. */
inline find_commit_wave(last) {
    commits = last;
    stayers = present[0];
    do
    :: INDEX(PLACE(commits)) > 1 && phase[parent[commits]] == commit -> break
    :: else ->
        stayers = (phase[parent[commits]] == lock -> present[EPOCH(PLACE(commits))] : stayers);
        commits = parent[commits]
    od
}

/* Leaves `step` at `ancestor` if it is on the chain. */
inline walk_back(last, ancestor) {
    step = last;
    do
    :: step > ancestor -> step = parent[step]
    :: else -> break
    od
}

/*
 * P1. Wherever a reveal wave can complete, a pick that counts in it stands among the very
 * commitments that its owner held when they first opened any pick. An opening that was sent
 * anywhere counts, since a regroup can carry it, unless its commitment was left out.
 */
inline check_hidden_for(player) {
    is_opened = false;
    tip = commits;
    for (j : 2 .. PLACES - 1) {
        if
        :: SAYS(player, j) && INDEX(j) > 1 && phase[NAMED(player, j)] == reveal ->
            find_commit_wave(NAMED(player, j));
            is_opened = is_opened || PLACE(commits) == PLACE(tip)
        :: else
        fi
    }
    find_commit_wave(PREVIOUS(i));
    HAPPENS(PICK_SEEN_EARLY,
        is_opened && (stayers & BIT(player)) && commits != first_opened[player])
}

inline check_hidden() {
    for (i : 2 .. PLACES - 1) {
        if
        :: IS_READY(i) && EXPECTS(PREVIOUS(i)) == reveal ->
            find_commit_wave(PREVIOUS(i));
            check_hidden_for(A);
            check_hidden_for(B);
            HAPPENS(BOTH_PICKS_COUNT, says[i] == (BIT(A) | BIT(B)));
            HAPPENS(REVEAL_AFTER_REGROUP, says[i] && EPOCH(i) > EPOCH(PLACE(commits)));
            HAPPENS(REVEAL_AFTER_REDO, says[i] && INDEX(PLACE(commits)) > 2);
            HAPPENS(REGROUP_AS_LOCK, says[i] && (present[EPOCH(PLACE(commits))] & ~stayers));
            HAPPENS(BACK_BUT_NOT_DUE, says[PLACE(commits)] & ~stayers & present[EPOCH(i)])
        :: else
        fi
    }
}

/*
 * P3. An ordinary wave makes the one before it final. Every better wave must descend from that
 * one, or else the two chains alone hold a proof. `latest` is compared with every other wave.
 */
#define CAN_BE_HELD(w) (INDEX(PLACE(w)) == 0 -> EXISTS(w) : VERSION(w) == 0 && IS_READY(PLACE(w)))
inline check_same_game(latest) {
    for (i : START .. WAVES - 1) {
        low = PLACE((i < latest -> i : latest));
        high = (i < latest -> latest : i);
        if
        :: INDEX(low) > 0 && low < PLACE(high) && CAN_BE_HELD(i) ->
            tip = (INDEX(PLACE(high)) == 0 -> high : PREVIOUS(PLACE(high)));
            walk_back(tip, PREVIOUS(low));
            if
            :: step != PREVIOUS(low) ->
                hold_nothing();
                held[low] = 4; held[PLACE(high)] = 4;
                hold_chain(PREVIOUS(low));
                hold_chain(tip);
                find_proof();
                HAPPENS(FINALS_DIFFER, !is_proof && tip != high);
                HAPPENS(FINAL_LOST, !is_proof && tip == high)
            :: else
            fi
        :: else
        fi
    }
}

/* P8. The message for `at` makes no proof with any that `me` has sent. Fresh bytes differ. */
inline check_not_framed(kind) {
    HAPPENS(FRAMED, NAMED(me, at) != NONE &&
        (NAMED(me, at) != wave || SAYS(me, at) != flag || (kind == commit && flag)));
    for (i : 2 .. PLACES - 1) {
        HAPPENS(FRAMED, NAMED(me, i) != NONE && (
            (INDEX(at) == 0 && EPOCH(i) < EPOCH(at) && PLACE(NAMED(me, i)) > PLACE(wave)) ||
            (INDEX(i) == 0 && EPOCH(at) < EPOCH(i) && PLACE(wave) > PLACE(NAMED(me, i)))))
    }
}

/*
 * Any place from `place` on that meets the condition, or PLACES for none.
 * A macro, because an inline can't take a conditional expression.
 */
#define choose_place(condition) \
    do \
    :: d_step { \
            do \
            :: place < PLACES && !(condition) -> place++ \
            :: else -> break \
            od; \
            skip \
        }; \
        if \
        :: place < PLACES -> place++ \
        :: break \
        fi \
    od; \
    skip

/* A wave at `place`: one that exists, or one that M completes now with a message of its choice. */
#define HAS_ROOM(place) (!EXISTS(2 * (place)) || (IS_IN(M, place) && !EXISTS(2 * (place) + 1)))
#define MAY_REDO(place) (INDEX(place) <= 3 && ((REDO_EPOCHS) & BIT(EPOCH(place))))
inline complete_wave(m_says_redo) {
    wave = 2 * place + EXISTS(2 * place);
    new_waves++;
    parent[wave] = PREVIOUS(place);
    if
    :: EXPECTS(parent[wave]) == settle -> phase[wave] = phase[parent[wave]]
    :: EXPECTS(parent[wave]) == commit -> phase[wave] = (ON(LOCK_WAVE) -> lock : reveal)
    :: EXPECTS(parent[wave]) == lock ->
        phase[wave] = (m_says_redo || says[place] -> commit : reveal)
    :: EXPECTS(parent[wave]) == reveal -> phase[wave] = close
    fi
}

inline choose_wave() {
    if
    :: EXISTS(2 * place) -> wave = 2 * place
    :: EXISTS(2 * place + 1) -> wave = 2 * place + 1
    :: d_step { IS_READY(place) && HAS_ROOM(place) -> complete_wave(false) }
    :: d_step {
            IS_READY(place) && HAS_ROOM(place) && IS_IN(M, place) && MAY_REDO(place) &&
            EXPECTS(PREVIOUS(place)) == lock -> complete_wave(true)
        }
    fi
}

#define LETTER(player, letter) (IS_IN(player, at) -> letter : '-')
#define SPELL(w) EPOCH(PLACE(w)), INDEX(PLACE(w)), VERSION(w)
inline send(kind) {
    printf("%c signs %e (%d,%d) among %c%c%c, says %d, on (%d,%d)v%d after (%d,%d)v%d\n",
        'A' + me, kind, EPOCH(at), INDEX(at), LETTER(A, 'A'), LETTER(B, 'B'), LETTER(M, 'M'), flag,
        SPELL(wave), SPELL(parent[wave]));
    check_not_framed(kind);
    walk_back(wave, memory[me].head);
    HAPPENS(HEAD_LOST, step != memory[me].head);
    memory[me].head = wave;
    memory[me].mark = at;
    if
    :: ON(WRITE_BEFORE_SEND) ->
        copy(memory[me], disk[me]);
        disk[me].head = (ON(WAVES_ON_DISK) -> wave : START)
    :: else
    fi;
    NAMED(me, at) = wave;
    says[at] = (says[at] & ~BIT(me)) | (flag << me)
}

/* What an honest player signs on the head `wave`: a regroup if `epoch` is set. */
#define HAS_REVEALED (ON(REVEAL_ONCE) && memory[me].revealed != NONE)
#define ASKED_FOR_REDO (phase[wave] == lock && NAMED(me, place + 1) == wave && SAYS(me, place + 1))
hidden byte kind, is_willing;
inline sign() {
    hold_nothing();
    hold_chain(wave);
    for (i : 2 .. PLACES - 1) { hold_chain(NAMED(me, i)) }
    find_proof();
    HAPPENS(PROOF_HELD, is_proof);
    is_willing = !(is_proof && ON(HALT_ON_PROOF));
    at = (epoch -> epoch * INDEXES : place + 1);
    kind = (epoch -> regroup : EXPECTS(wave));
    if
    :: kind == commit -> flag = !HAS_REVEALED
    :: kind == regroup -> flag = ASKED_FOR_REDO
    :: kind == reveal ->
        find_commit_wave(wave);
        flag = SAYS(me, PLACE(commits)) && (stayers & BIT(me));
        is_willing = is_willing && !(flag && HAS_REVEALED && memory[me].revealed != PLACE(commits));
        if
        :: flag && is_willing ->
            memory[me].revealed = PLACE(commits);
            first_opened[me] = (first_opened[me] == NONE -> commits : first_opened[me])
        :: else
        fi
    :: else
    fi;
    if
    :: is_willing ->
        present[EPOCH(at)] = (epoch -> roster : present[EPOCH(at)]);
        new_waves = 0;
        send(kind);
        if
        :: kind == reveal -> check_hidden()
        :: else
        fi;
        if
        :: IS_READY(at) -> check_same_game(2 * at)
        :: else
        fi
    :: else
    fi
}

inline end_step() {
    /* Waves on which nothing was signed can be put together again later. */
    do
    :: new_waves ->
        step = parent[wave]; parent[wave] = NONE; phase[wave] = 0;
        wave = step; new_waves--
    :: else -> break
    od;
    me = 0; epoch = 0; roster = 0; place = 0; wave = 0; flag = false
}

/*
 * A regroup wave continues the best head that it names, and M may name any wave at all. The order
 * of hashes is unknown, so without the rule on equal heads either may win.
 */
#define OUTRANKS(player, place) (PLACE(NAMED(player, place)) > PLACE(wave))
#define TIES(player, place) \
    (PLACE(NAMED(player, place)) == PLACE(wave) && NAMED(player, place) != wave)
#define CAN_CONTINUE(place) \
    (INDEX(place) == 0 && ALL_SIGNED(place) && HAS_ROOM(place) && \
     (IS_IN(M, place) || NAMED(A, place) == wave || NAMED(B, place) == wave) && \
     !OUTRANKS(A, place) && !OUTRANKS(B, place) && \
     !(ON(EQUAL_HEADS) && (TIES(A, place) || TIES(B, place))))

/*
 * A regroup on a commit wave acts as the lock if it leaves out the owner of a commitment, each
 * owner who stays names that wave, and none objects. Otherwise the round goes back to its commit.
 * M can always bring that about, by an objection or by naming an older head.
 */
#define M_IS_OWNER (phase[wave] == lock && IS_IN(M, PLACE(wave)))
#define IF_NAMES_IT(player) (NAMED(player, place) == wave -> BIT(player) : 0)
inline decide_lock(m_objects) {
    owners = says[PLACE(wave)] | (M_IS_OWNER -> BIT(M) : 0);
    stayers = owners & present[EPOCH(place)];
    namers = IF_NAMES_IT(A) | IF_NAMES_IT(B) | BIT(M);
    objectors = says[place] & namers;
    could_lock = stayers != owners && !m_objects;
    could_lock = could_lock && !(ON(STAYERS_NAME_IT) && (stayers & ~namers));
    HAPPENS(OBJECTION_HEEDED, could_lock && objectors);
    phase[at] = (could_lock && !objectors -> reveal : commit)
}

inline complete_regroup(m_objects) {
    at = 2 * place + EXISTS(2 * place);
    parent[at] = wave;
    if
    :: phase[wave] == lock -> decide_lock(m_objects)
    :: else -> phase[at] = phase[wave]
    fi;
    wave = at;
    new_waves++;
    check_same_game(wave)
}

/* Any wave at all: an old or a new one, and then any new regroups on top of it. */
inline choose_head() {
    choose_place(IS_HEAD(place));
    if
    :: place == PLACES -> goto done
    :: else -> choose_wave()
    fi;
    do
    :: break
    :: place++;
        choose_place(CAN_CONTINUE(place));
        if
        :: place == PLACES -> goto done
        :: place < PLACES -> d_step { complete_regroup(false); skip }
        :: place < PLACES && M_IS_OWNER && IS_IN(M, place) ->
            d_step { complete_regroup(true); skip }
        fi
    od
}

/*
 * A player takes any better head, or keeps theirs, and signs. Taking a head shows only in what is
 * signed next, so the two are one step.
 */
#define MAY_TAKE(player) (wave == memory[player].head || place > PLACE(memory[player].head))
#define MAY_FOLLOW(player) (IS_IN(player, place) && place + 1 > memory[player].mark)
inline honest_step() {
    choose_head();
    if
    :: MAY_TAKE(A) -> me = A
    :: MAY_TAKE(B) -> me = B
    :: else -> goto done
    fi;
    if
    :: MAY_FOLLOW(me)
    :: MAY_FOLLOW(me) && EXPECTS(wave) == lock && SAYS(me, place) && MAY_REDO(place + 1) ->
        flag = true
    :: epoch = 1 + EPOCH((place > memory[me].mark -> place : memory[me].mark));
        if
        :: epoch > REGROUPS -> goto done
        :: else -> select (epoch : epoch .. REGROUPS)
        fi;
        if
        :: present[epoch] & BIT(me) -> roster = present[epoch]
        :: !present[epoch] -> roster = BIT(A) | BIT(B) | BIT(M)
        :: !present[epoch] -> roster = BIT(A) | BIT(B)
        /* A and B are alike, so B and M alone in epoch 1 would only mirror A and M. */
        :: !present[epoch] && (me == A || epoch > 1) -> roster = BIT(me) | BIT(M)
        :: !present[epoch] && !ON(MAJORITY) -> roster = BIT(me)
        :: else -> goto done
        fi
    fi;
    d_step { sign(); skip }
}

/* While a laptop writes before it sends, a restart must turn out to change nothing. */
inline disk_step() {
    if :: me = A :: me = B fi;
    if
    :: d_step { printf("%c restarts\n", 'A' + me); copy(disk[me], memory[me]) }
    :: d_step { !ON(WRITE_BEFORE_SEND) -> copy(memory[me], disk[me]) }
    fi
}

init {
    d_step {
        present[0] = BIT(A) | BIT(B) | BIT(M);
        phase[START] = commit;
        for (i : A .. B) {
            memory[i].head = START;
            memory[i].mark = PLACE(START);
            copy(memory[i], disk[i])
        }
        skip
    }
    do
    :: atomic {
            if
            :: honest_step()
            :: disk_step()
            fi;
done:       skip;
            d_step { end_step() }
        }
    od
}
