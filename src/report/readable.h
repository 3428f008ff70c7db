// Trades a claim that is hard to read for a weaker one that is not. JSON has the claim itself.
#pragma once

#include "report/wording.h"

// See `wording_in_sizes`. A condition that every container meets is dropped.
Claim claim_in_sizes(const Wording *wording, Claim claim);
// The claim without its wide wraps, on the condition that they change nothing: `(x - 1) mod 2^32`
// becomes `x - 1 if x > 0`. The claim itself if that is no gain.
Claim claim_without_wraps(const Wording *wording, Claim claim);
// The claim itself unless it is too long; else an upper bound under the same conditions, or none.
Claim claim_as_short_bound(const Wording *wording, Claim claim);
// Whether it is so long that it is better left out, even with no bound to take its place.
bool claim_is_unreadable(const Wording *wording, const Claim *claim);
// The answer about the scope's loop with such claims. A formula that is still too long gives way to
// a bound, if there is one.
LoopAnswer answer_made_readable(const Wording *wording, const LoopAnswer *whole);
