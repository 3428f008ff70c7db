// The list of all pattern tables. For an operation, the tables are tried in this order.
#include "canon/pattern.h"

extern const Pattern channel_patterns[], choice_patterns[], loop_patterns[], branch_patterns[];

const Pattern *const pattern_tables[] = {
    channel_patterns, // channels.c
    choice_patterns,  // choices.c
    loop_patterns,    // loops.c
    branch_patterns,  // branches.c
    NULL,
};
