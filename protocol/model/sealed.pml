/*
 * P10, Sealed picks stand: one round, at a table where any number of laptops collude.
 * check.py runs it. docs/model.md gives the bounds and what is left out.
 *
 * A breach consists of two chains from one start: the victim's, on which it opened its pick, and
 * a rival one with a new commit wave. So the model builds every such pair, wave by wave in order
 * of rank, and asks whether their messages hold a proof. It has no clock and no network: any order
 * in which the messages could have been signed is covered, and no wave needs an honest signer.
 *
 * All that is assumed of an honest seat is that it never signs a proof (P8, in round.pml).
 *
 * Each new wave outranks all before it, so the model needs no numbers for ranks, only which chain
 * leads. That leaves finitely many states, however many regroups and redos there are.
 *
 * The chains never have two different waves at one place. Such waves have the same signers, so one
 * of those has signed two messages for that place, and the promise is kept.
 */

#ifndef LAPTOPS
#define LAPTOPS 3
#endif
#ifndef COALITION
#define COALITION (LAPTOPS - 1)     /* how many laptops are modified: the last ones */
#endif
#ifndef EXTRA_SEATS
#define EXTRA_SEATS 1               /* the last laptop's guests and bots */
#endif
#ifndef REGROUPS
#define REGROUPS 0                  /* in both chains together; 0 for no limit */
#endif
#ifndef VOTERS_CHANGE
#define VOTERS_CHANGE 0             /* whether a regroup may list other voters; 4 seats at most */
#endif

/* Safeguards. OFF takes some out. */
#define REGROUP_LOCKS       1       /* a regroup that leaves out a commitment acts as the lock */
#define STAYERS_NAME_IT     2       /* but only if each owner who stays names the commit wave */
#define ONE_VOTING_SEAT     4       /* a laptop counts through one fixed seat, not through any */
#define OBJECTION_PROOF     8       /* an objection counts as a message for proofs */
#define OBJECTOR_WAS_THERE  16      /* only a signer of the commit wave may object to it */
#define OLD_HEAD_PROOF      32
#define JOINT_MAJORITY      64      /* earlier voters stay in force until a settle */
#ifndef OFF
#define OFF 0
#endif
#define ON(safeguard) (((OFF) & (safeguard)) == 0)

/* Events. Spin reports a path to any that is in WATCH. */
#define RESEALED            1       /* breaks P10 */
/* These must be reachable, or the promise could hold only because nothing happens. */
#define RESEALED_WITH_PROOF 2
#define OPENED_AFTER_SETTLE 4       /* with a regroup as the lock */
#define VICTIM_LEFT_OUT     8       /* the coalition settles alone, and drops the opened pick */
#define DEAD_COMMIT_WAVE    16      /* a new one with no proof, but outranked and not final */
#ifndef WATCH
#define WATCH RESEALED
#endif
#define IS_WATCHED(event) (((WATCH) & (event)) != 0)
#define HAPPENS(event, condition) assert(!(IS_WATCHED(event) && (condition)))

/* A set of seats is a byte. Seat n is the first seat of laptop n, and the extra seats follow. */
#define SEATS (LAPTOPS + EXTRA_SEATS)
#define BIT(n) (1 << (n))
#define HAS(set, n) (((set) & BIT(n)) != 0)
#define EVERYONE (BIT(SEATS) - 1)
#define FIRST_SEATS (BIT(LAPTOPS) - 1)
#define LAST_LAPTOP (EVERYONE & ~(BIT(LAPTOPS - 1) - 1))
#define HONEST (BIT(LAPTOPS - COALITION) - 1)
#define VICTIM 0
#define COUNT(set) \
    (HAS(set, 0) + HAS(set, 1) + HAS(set, 2) + HAS(set, 3) + \
     HAS(set, 4) + HAS(set, 5) + HAS(set, 6) + HAS(set, 7))

mtype = { commit, lock, reveal, settle };

/* A chain, as of its tip: its last wave. */
typedef Chain {
    mtype phase;                    /* what the round needs next */
    bool needs_settle;
    byte present;
    byte voters;
    int earlier_voters;             /* a bit for each other set of voters that is still in force */
    /* Of the others, any may have a commitment or not, whichever suits the coalition. */
    bool victim_has_commitment;
    /* What seats have signed outside this chain, since its tip. */
    byte named_tip;                 /* a message that names the tip as its head */
    byte named_better;              /* a message that names a head of higher rank */
    byte assented                   /* a lock on the tip that says no redo */
};
#define VICTIMS 0
#define RIVAL 1
#define BOTH 2
Chain chain[2];
byte leader = BOTH;                 /* whose tip ranks higher; BOTH while they are one chain */
#define EXPECTS(c) (chain[c].needs_settle -> settle : chain[c].phase)

byte regroups;
bool has_opened;                    /* the victim has, and its chain ends there */
bool has_proof;                     /* against a seat of the coalition */
bool has_new_commit;                /* the rival chain has a commit wave that the victim's lacks */
bool is_new_commit_final;
bool is_locked_by_regroup;          /* the victim's chain is; only kept for OPENED_AFTER_SETTLE */

/* The choices within one step. They are cleared after it, so that equal states match. */
byte grows;                         /* which chain gets the new wave: VICTIMS, RIVAL or BOTH */
#define THIS chain[grows % 2]
#define OTHER chain[1 - grows % 2]
byte seat, redoers, roster, new_voters, namers, objector;
bool victim_commits, is_allowed, acts_as_lock;

/* Scratch, which never outlives a d_step. */
hidden byte i, counted, old_heads, two_messages;

/* Sets `subset` to any subset of `set`. */
inline choose_subset(subset, set) {
    for (seat : 0 .. SEATS - 1) {
        if
        :: true
        :: HAS(set, seat) -> subset = subset | BIT(seat)
        fi
    }
    seat = 0
}

/* For traces. Seats are the letters from A, who is the victim. */
inline print_seats(set) {
    for (i : 0 .. SEATS - 1) {
        printf("%c", (HAS(set, i) -> 'A' + i : '-'))
    }
}

inline print_chain() {
    if
    :: grows == BOTH -> printf("Both chains: ")
    :: grows == VICTIMS -> printf("Victim's chain: ")
    :: grows == RIVAL -> printf("Rival chain: ")
    fi
}

inline copy_chain(from, to) {
    to.phase = from.phase;
    to.needs_settle = from.needs_settle;
    to.present = from.present;
    to.voters = from.voters;
    to.earlier_voters = from.earlier_voters;
    to.victim_has_commitment = from.victim_has_commitment
}

/* These seats sign a message that names the growing chain's tip. The other chain takes note. */
inline name_tip(seats) {
    if
    :: grows != BOTH && leader == BOTH -> OTHER.named_tip = OTHER.named_tip | seats
    :: grows != BOTH && leader == grows -> OTHER.named_better = OTHER.named_better | seats
    :: else
    fi
}

inline take_new_tip() {
    THIS.named_tip = 0;
    THIS.named_better = 0;
    THIS.assented = 0;
    leader = grows;
    if
    :: grows == BOTH -> copy_chain(chain[VICTIMS], chain[RIVAL])
    :: else
    fi
}

inline back_to_commit() {
    THIS.phase = commit;
    THIS.victim_has_commitment = false
}

inline add_ordinary_wave() {
    print_chain();
    printf("%e", EXPECTS(grows % 2));
    is_new_commit_final = is_new_commit_final || (grows == RIVAL && has_new_commit);
    if
    :: THIS.needs_settle ->
        THIS.needs_settle = false;
        THIS.earlier_voters = 0
    :: !THIS.needs_settle && THIS.phase == commit ->
        printf(", A has a commitment: %d", victim_commits);
        THIS.phase = lock;
        THIS.victim_has_commitment = victim_commits;
        has_new_commit = has_new_commit || grows == RIVAL
    :: !THIS.needs_settle && THIS.phase == lock ->
        printf(", redo from ");
        print_seats(redoers);
        if
        :: leader == BOTH -> OTHER.assented = (grows == BOTH -> 0 : THIS.present & ~redoers)
        :: else
        fi;
        if
        :: redoers -> back_to_commit()
        :: else -> THIS.phase = reveal
        fi
    fi;
    printf("\n");
    name_tip(THIS.present);
    take_new_tip()
}

/* A chain that has fallen behind can only regroup. A reveal would end the round. */
#define CAN_GO_ON ((leader == BOTH || leader == grows) && EXPECTS(grows % 2) != reveal)
inline ordinary_step() {
    if
    :: EXPECTS(grows % 2) == commit && HAS(THIS.present, VICTIM) -> victim_commits = true
    :: EXPECTS(grows % 2) == lock -> choose_subset(redoers, THIS.present)
    :: EXPECTS(grows % 2) != lock
    fi;
    d_step { add_ordinary_wave(); skip }
}

#define IS_MAJORITY_OF(voters) (2 * COUNT(counted & (voters)) > COUNT(voters))
inline check_quorum() {
    counted = roster;
    if
    :: !ON(ONE_VOTING_SEAT) && (roster & LAST_LAPTOP) -> counted = roster | LAST_LAPTOP
    :: else
    fi;
    is_allowed = COUNT(new_voters & LAST_LAPTOP) <= 1;
    is_allowed = is_allowed && IS_MAJORITY_OF(new_voters) && IS_MAJORITY_OF(THIS.voters);
    if
    :: THIS.earlier_voters && ON(JOINT_MAJORITY) ->
        for (i : 1 .. EVERYONE) {
            is_allowed = is_allowed && (!HAS(THIS.earlier_voters, i) || IS_MAJORITY_OF(i))
        }
    :: else
    fi
}

/*
 * Who makes a proof against themselves by signing this regroup. The `namers` name the tip. The
 * others name an older head, and get the benefit of the doubt: the oldest that is no proof.
 */
inline find_offenders() {
    old_heads = (roster & THIS.named_better) | (roster & ~namers & THIS.named_tip);
    two_messages = objector & THIS.assented
}

inline add_regroup() {
    print_chain();
    printf("regroup of ");
    print_seats(roster);
    printf(", voters ");
    print_seats(new_voters);
    printf(", tip named by ");
    print_seats(namers);
    printf(", objection from ");
    print_seats(objector);
    printf(", acts as the lock: %d\n", acts_as_lock);

    regroups = (REGROUPS -> regroups + 1 : 0);
    has_proof = has_proof || (ON(OLD_HEAD_PROOF) && old_heads);
    has_proof = has_proof || (ON(OBJECTION_PROOF) && two_messages);
    if
    :: acts_as_lock ->
        THIS.phase = reveal;
        THIS.victim_has_commitment = THIS.victim_has_commitment && HAS(roster, VICTIM);
        is_locked_by_regroup = is_locked_by_regroup ||
            (IS_WATCHED(OPENED_AFTER_SETTLE) && grows != RIVAL)
    :: !acts_as_lock && THIS.phase == lock -> back_to_commit()
    :: else
    fi;
    if
    :: new_voters != THIS.voters -> THIS.earlier_voters = THIS.earlier_voters | BIT(THIS.voters)
    :: else
    fi;
    THIS.voters = new_voters;
    THIS.present = roster;
    THIS.needs_settle = true;
    name_tip(namers);
    take_new_tip()
}

/*
 * A regroup on a commit wave acts as the lock if it leaves out the owner of a commitment, each
 * owner who stays names that wave, and nobody objects. Otherwise the round goes back to its commit.
 * Where that depends on who besides the victim has a commitment, both can happen.
 */
#define SURE_OWNERS (THIS.victim_has_commitment -> BIT(VICTIM) : 0)
#define POSSIBLE_OWNERS ((THIS.present & ~BIT(VICTIM)) | SURE_OWNERS)
#define ONE_IS_LEFT_OUT(owners) (((owners) & ~roster) != 0)
#define STAYER_NAMES_OLDER(owners) (ON(STAYERS_NAME_IT) && ((owners) & roster & ~namers) != 0)
#define MAY_LOCK \
    (ON(REGROUP_LOCKS) && ONE_IS_LEFT_OUT(POSSIBLE_OWNERS) && !STAYER_NAMES_OLDER(SURE_OWNERS))
#define MAY_GO_BACK \
    (!ON(REGROUP_LOCKS) || !ONE_IS_LEFT_OUT(SURE_OWNERS) || STAYER_NAMES_OLDER(POSSIBLE_OWNERS))
/* An objection names the commit wave. A second one would change nothing, but for more proofs. */
#define MAY_OBJECT(n) (HAS(namers, n) && (HAS(THIS.present, n) || !ON(OBJECTOR_WAS_THERE)))
inline choose_outcome() {
    if
    :: MAY_LOCK -> acts_as_lock = true
    :: MAY_GO_BACK
    :: !MAY_GO_BACK ->
        select (seat : 0 .. SEATS - 1);
        if
        :: MAY_OBJECT(seat) -> objector = BIT(seat)
        :: else -> goto done
        fi
    fi
}

#define MAY_REGROUP (REGROUPS == 0 || regroups < REGROUPS)
inline regroup_step() {
    choose_subset(roster, EVERYONE);
    if
    :: VOTERS_CHANGE -> choose_subset(new_voters, EVERYONE)
    :: else -> new_voters = FIRST_SEATS
    fi;
    d_step { check_quorum(); skip }
    if
    :: is_allowed -> choose_subset(namers, roster)
    :: else -> goto done
    fi;
    if
    :: THIS.phase == lock -> choose_outcome()
    :: else
    fi;
    skip;
    d_step {
        find_offenders();
        if
        :: namers != 0 && ((old_heads | two_messages) & HONEST) == 0 -> add_regroup()
        :: else
        fi;
        skip
    }
}

inline grow_a_chain() {
    if
    :: !has_opened && leader == BOTH -> grows = BOTH
    :: !has_opened -> grows = VICTIMS
    :: grows = RIVAL
    fi;
    if
    :: CAN_GO_ON -> ordinary_step()
    :: MAY_REGROUP -> regroup_step()
    :: else
    fi
}

/* The victim's reveal is a message like any other: it names the tip. */
#define IS_DUE (chain[VICTIMS].victim_has_commitment && HAS(chain[VICTIMS].present, VICTIM))
#define MAY_OPEN (!has_opened && leader != RIVAL && EXPECTS(VICTIMS) == reveal && IS_DUE)
inline open_pick() {
    printf("Victim's chain: A opens\n");
    grows = VICTIMS;
    name_tip(BIT(VICTIM));
    has_opened = true
}

/*
 * A new commit wave matters if it is final, or if its chain outranks the victim's. Any other is
 * dead, such as one of an epoch that the table has left, which a held-back commit completes.
 */
#define IS_RESEALED (has_opened && has_new_commit && (is_new_commit_final || leader == RIVAL))
#define COALITION_WENT_ON_ALONE \
    (leader == RIVAL && EXPECTS(RIVAL) == reveal && (chain[RIVAL].present & HONEST) == 0)
inline check_events() {
    HAPPENS(RESEALED, IS_RESEALED && !has_proof);
    HAPPENS(RESEALED_WITH_PROOF, IS_RESEALED && has_proof);
    HAPPENS(OPENED_AFTER_SETTLE, has_opened && is_locked_by_regroup);
    HAPPENS(VICTIM_LEFT_OUT,
        has_opened && !has_proof && COALITION_WENT_ON_ALONE && !chain[RIVAL].victim_has_commitment);
    HAPPENS(DEAD_COMMIT_WAVE, has_opened && !has_proof && has_new_commit && !IS_RESEALED)
}

/* A proof keeps the promise for good, so there is no need to search beyond one. */
#define IS_DECIDED (has_proof && !IS_WATCHED(RESEALED_WITH_PROOF))

/* What follows only makes the search smaller: it merges states that have the same future. */
inline forget_chain(c) {
    chain[c].phase = commit;
    chain[c].needs_settle = false;
    chain[c].present = 0;
    chain[c].voters = FIRST_SEATS;
    chain[c].earlier_voters = 0;
    chain[c].victim_has_commitment = false;
    chain[c].named_tip = 0;
    chain[c].named_better = EVERYONE;
    chain[c].assented = 0
}

/* So many voters have named a better head that every regroup on this chain would be a proof. */
#define IS_STUCK(c) \
    (ON(OLD_HEAD_PROOF) && ON(ONE_VOTING_SEAT) && !IS_WATCHED(RESEALED_WITH_PROOF) && \
     2 * COUNT(chain[c].voters & ~chain[c].named_better) <= COUNT(chain[c].voters))
#define HAS_ENDED(c) (IS_DECIDED || IS_STUCK(c) || (c == VICTIMS && has_opened))
#define IS_BEHIND(c) (leader == 1 - c)
inline forget_what_cannot_matter(c) {
    if
    :: HAS_ENDED(c) -> forget_chain(c)
    /* It can only regroup, and a regroup reads these only on a commit wave. */
    :: !HAS_ENDED(c) && IS_BEHIND(c) && chain[c].phase != lock ->
        chain[c].needs_settle = false;
        chain[c].present = 0;
        chain[c].named_tip = 0
    :: else
    fi
}

inline end_step() {
    forget_what_cannot_matter(VICTIMS);
    forget_what_cannot_matter(RIVAL);
    grows = 0; seat = 0; redoers = 0; roster = 0; new_voters = 0; namers = 0; objector = 0;
    victim_commits = false; is_allowed = false; acts_as_lock = false
}

init {
    d_step {
        chain[VICTIMS].phase = commit;
        chain[VICTIMS].present = EVERYONE;
        chain[VICTIMS].voters = FIRST_SEATS;
        copy_chain(chain[VICTIMS], chain[RIVAL])
    }
end:
    do
    :: atomic {
            !IS_DECIDED;
            if
            :: d_step { MAY_OPEN -> open_pick() }
            :: grow_a_chain()
            fi;
done:       skip;
            d_step { check_events(); end_step() }
        }
    od
}
