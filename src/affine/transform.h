// Operations on whole maps and sets. They make new lists, and leave those of their input alone.
#pragma once

#include "affine/map.h"
#include "facts/facts.h"

// The map with inputs[i], a form over new inputs, in place of each input i. False if the result
// would not be affine, would be very large, or would have a coefficient that does not fit.
bool affine_map_compose(ExprPool *pool, const AffineMap *map, const Form *inputs,
                        uint32_t dimensions, uint32_t symbols, AffineMap *result);
// Drops the inputs that no result has. Returns a flag for each input that was there: if it is kept.
const bool *affine_map_drop_unused(ExprPool *pool, AffineMap *map);
uint64_t affine_map_cost(ExprPool *pool, const AffineMap *map);

// Assumes what the map needs in order to be defined: that its divisors are positive.
void affine_map_assume_defined(Facts *facts, const AffineMap *map);
// Gives each result, or each side of a constraint, the cheapest form that is found. Without `facts`
// only the normal form is tried. The facts may speak of symbols beyond the inputs.
void affine_map_simplify(ExprPool *pool, Facts *facts, AffineMap *map);
// Adds to `kept` those of `count` results from `first` on that their EXPR_MIN or EXPR_MAX needs.
void affine_map_prune(Facts *facts, const AffineMap *map, uint32_t first, uint32_t count,
                      ExprKind kind, AffineMap *kept);

// Simplifies the constraints, and drops those that the facts and the others imply. A set that is
// found to be empty becomes `1 == 0`, and one without constraints `0 == 0`.
void affine_set_simplify(Facts *facts, AffineMap *set);
