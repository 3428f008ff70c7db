// The list of all pattern tables. For an operation, the tables are tried in this order.
#include "canon/affine.h"
#include "canon/arith.h"

extern const Pattern channel_patterns[], choice_patterns[], loop_patterns[], branch_patterns[],
    shape_patterns[];

const Pattern *const pattern_tables[] = {
    arith_fold_patterns,     // arith_fold.c
    arith_integer_patterns,  // arith_integer.c
    arith_cast_patterns,     // arith_cast.c
    arith_compare_patterns,  // arith_compare.c
    arith_select_patterns,   // arith_select.c
    arith_float_patterns,    // arith_float.c
    channel_patterns,        // channels.c
    choice_patterns,         // choices.c
    loop_patterns,           // loops.c
    branch_patterns,         // branches.c
    affine_map_patterns,     // affine_maps.c
    affine_control_patterns, // affine_control.c
    affine_index_patterns,   // affine_index.c
    shape_patterns,          // shapes.c
    NULL,
};
