#include "cost/changes.h"

#include "memory/callee.h"

struct Changes {
  bool has_writes;
};

Changes *changes_new(const Function *function, const Cfg *cfg, const Loop *scope) {
  Changes *changes = arena_new(function->ir->arena, Changes);
  vec_each (block, &cfg->blocks)
    if (!scope || loop_contains(cfg, scope, *block))
      block_each_op (op, *block)
        changes->has_writes |= !(op_effect_flags(op, NULL) & FLAG_NO_WRITE);
  return changes;
}

ReadStability changes_before(Changes *changes, const Op *reader, const Value *object) {
  (void)object;
  return reader->flags & FLAG_ORDERED ? READ_CHANGES
         : changes->has_writes        ? READ_UNSURE
                                      : READ_INVARIANT;
}
