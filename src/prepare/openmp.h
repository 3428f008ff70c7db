// Rewrites the calls of LLVM's OpenMP runtime so that one thread seems to do the work of all. A
// shared loop then has the trips of all threads together.
#pragma once

#include "ir/cfg.h"
#include "ir/llvm/debug.h"

// Whether a compiler made this function of the body of a parallel region.
bool openmp_is_outlined(Str name);
bool openmp_calls_runtime(const Function *function);
// Whether the loop, as compiled, fetches the next part of a shared loop.
bool openmp_hands_out_chunks(const Cfg *cfg, const Loop *loop);

// For a function as it was read. Returns the headers of the shared loops.
BlockVec openmp_serialize(Function *function, LlvmDebug *debug);
// After promotion. Any thread may run the next iteration of a shared loop, so this forgets all that
// one iteration hands to the next, but for the counter.
void openmp_separate_iterations(const Cfg *cfg, const BlockVec *headers);
