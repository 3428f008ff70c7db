// peer FILE.ll: counts every loop with LLVM's ScalarEvolution, and reports in the shape of
// `scevq --json`, with `true` in place of each formula.
//
// `opt -passes='print<scalar-evolution>'` does the same work, but its printing would be timed too.
// Stack slots are promoted first, as scevq promotes them.
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

#include <ctime>

using namespace llvm;

struct Counts {
  const BasicBlock *header;
  bool exact, symbolicMax, predicated;
  std::optional<APInt> max;
};

static double analysisSeconds;

// Processor time, as `scevq --time` reports.
static double threadSeconds() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec + now.tv_nsec / 1e9;
}

template <typename Work> static void timed(Work work) {
  double start = threadSeconds();
  work();
  analysisSeconds += threadSeconds() - start;
}

static void promoteSlots(Function &function, DominatorTree &dominators) {
  SmallVector<AllocaInst *> slots;
  for (Instruction &instruction : function.getEntryBlock())
    if (auto *slot = dyn_cast<AllocaInst>(&instruction); slot && isAllocaPromotable(slot))
      slots.push_back(slot);
  if (!slots.empty())
    PromoteMemToReg(slots, dominators);
}

static Counts count(ScalarEvolution &evolution, const Loop *loop) {
  auto known = [](const SCEV *count) { return !isa<SCEVCouldNotCompute>(count); };
  SmallVector<const SCEVPredicate *> predicates;
  Counts counts{loop->getHeader()};
  counts.exact = known(evolution.getBackedgeTakenCount(loop));
  counts.symbolicMax = known(evolution.getSymbolicMaxBackedgeTakenCount(loop));
  if (auto *max = dyn_cast<SCEVConstant>(evolution.getConstantMaxBackedgeTakenCount(loop)))
    counts.max = max->getAPInt();
  counts.predicated =
      !counts.exact && known(evolution.getPredicatedBackedgeTakenCount(loop, predicates));
  return counts;
}

static json::Value describe(const Counts &counts, ModuleSlotTracker &names) {
  std::string header;
  raw_string_ostream out(header);
  counts.header->printAsOperand(out, /*PrintType=*/false, names);
  json::Object backedges{{"exact", counts.exact},
                         {"symbolic_max", counts.symbolicMax},
                         {"predicated", counts.predicated}};
  if (counts.max)
    backedges["max"] = toString(*counts.max, 10, /*Signed=*/false);
  return json::Object{{"header", header}, {"backedges", std::move(backedges)}};
}

static json::Array loopsOf(Function &function, const TargetLibraryInfoImpl &library,
                           ModuleSlotTracker &names) {
  DominatorTree dominators;
  LoopInfo loops;
  timed([&] {
    dominators.recalculate(function);
    loops.analyze(dominators);
  });
  if (loops.empty())
    return {};
  // Number the values before any is removed.
  names.incorporateFunction(function);
  names.getLocalSlot(&function.getEntryBlock());

  SmallVector<Counts> found;
  timed([&] {
    promoteSlots(function, dominators);
    TargetLibraryInfo info(library, &function);
    AssumptionCache assumptions(function);
    ScalarEvolution evolution(function, info, assumptions, dominators, loops);
    for (const Loop *loop : loops.getLoopsInPreorder())
      found.push_back(count(evolution, loop));
  });
  json::Array rows;
  for (const Counts &counts : found)
    rows.push_back(describe(counts, names));
  return rows;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    errs() << "usage: peer FILE.ll\n";
    return 2;
  }
  LLVMContext context;
  SMDiagnostic error;
  auto module = parseIRFile(argv[1], error, context);
  if (!module) {
    error.print("peer", errs());
    return 1;
  }
  TargetLibraryInfoImpl library(module->getTargetTriple());
  ModuleSlotTracker names(module.get(), /*ShouldInitializeAllMetadata=*/false);
  json::Array functions;
  for (Function &function : *module) {
    json::Array loops = function.isDeclaration() ? json::Array() : loopsOf(function, library, names);
    if (!loops.empty())
      functions.push_back(json::Object{{"name", function.getName()}, {"loops", std::move(loops)}});
  }
  outs() << json::Value(json::Object{{"functions", std::move(functions)},
                                     {"seconds", json::Object{{"analyze", analysisSeconds}}}})
         << "\n";
  outs().flush();
  _Exit(0); // tearing the module down is no part of the work
}
