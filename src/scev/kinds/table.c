// The kinds of recurrence, in the order in which they are tried. The first that recognizes a
// variable, restates a test or solves one wins. Every kind is asked for a bound.
#include "scev/kind.h"

// clang-format off
const RecurrenceKind *const recurrence_kinds[] = {
    // Formulas without a remainder come first, as others can build on them.
    &polynomial_kind, // recognizes, solves          the commonest
    &trailing_kind,   // recognizes                  the next value does not depend on the last
    &bit_kind,        // restates, solves            exact for 2^k modulo a word, where
    &scan_kind,       // solves                      the next kind could only assume no wrap
    &geometric_kind,  // recognizes, solves, bounds
    &quotient_kind,   // solves                      multiplies out what has no logarithm
    &clamped_kind,    // recognizes
    &peeled_kind,     // recognizes                  only the first step differs
    // Then those with a remainder, whose counts may need a condition.
    &wrapping_kind,   // recognizes, solves, bounds  a constant modulus
    &ring_kind,       // recognizes, solves          any modulus, at the price of a proof
    // Then those without a formula.
    &evaluated_kind,  // bounds                      first, since running may give the count itself
    &monotone_kind,   // describes, bounds
    &settling_kind,   // restates, bounds
    &euclid_kind,     // bounds                      its search is spared if a constant is known
    &array_kind,      // bounds                      only by undefined behaviour
    NULL,
};
// clang-format on
