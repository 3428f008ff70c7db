// The list of all pattern tables. For an operation, the tables are tried in this order.
#include "canon/affine.h"
#include "canon/arith.h"

extern const Pattern forwarding_patterns[], conditional_patterns[], loop_patterns[],
    branch_patterns[], shape_patterns[];

const Pattern *const pattern_tables[] = {
    arith_fold_patterns,    arith_integer_patterns, arith_cast_patterns,
    arith_compare_patterns, arith_select_patterns,  arith_float_patterns,
    forwarding_patterns,    conditional_patterns,   loop_patterns,
    branch_patterns,        affine_map_patterns,    affine_control_patterns,
    affine_index_patterns,  shape_patterns,         NULL};
