#include "report/viewpoint.h"

#include "ir/llvm/variable.h"
#include "ir/mlir/fortran_names.h"
#include "ir/timeline.h"
#include "memory/callee.h"
#include "memory/versions.h"
#include "prepare/prepare.h"

enum { MAX_GLANCED_OPS = 256, MAX_WALKED_OPS = 4096 };

// Of the prepared function. Each part is made when it is first needed.
typedef struct Contents {
  Memory *memory;
  Versions *versions;
  Map timelines; // by the id of a merge
} Contents;

static Contents *contents_of(Subject *subject) {
  if (!subject->contents) {
    subject->contents = arena_new(subject->arena, Contents);
    subject->contents->memory = memory_new(subject->function, subject->cfg);
  }
  return subject->contents;
}

static Versions *versions_of(Subject *subject) {
  Contents *contents = contents_of(subject);
  if (!contents->versions)
    contents->versions = versions_new(contents->memory);
  return contents->versions;
}

static bool is_inert(const Op *op) {
  return op_is_surely_inert(op) || op->code == OP_SLOT || op_effect_flags(op, NULL) & FLAG_NO_WRITE;
}

// Most reads come just before their loop, and need no memory SSA. `from` is NULL for the entry.
static bool is_plainly_unwritten(const Cfg *cfg, const Op *from, const Op *to) {
  const Op *op = to;
  for (uint32_t steps = 0; op != from; steps++) {
    const EdgeVec *edges = &cfg_info(cfg, op->block)->predecessors;
    if (!op->previous && edges->count != 1)
      return !edges->count && !from;
    op = op->previous ? op->previous : edges->at[0]->from->last;
    if (steps > MAX_GLANCED_OPS || !is_inert(op))
      return false;
  }
  return true;
}

// A load of what `access` touches. It is no part of the function.
static const Op *load_like(Arena *arena, const Op *access) {
  Op *load = arena_copy(arena, access, sizeof *access);
  const Value *address = value_without_copies(*access_address(access));
  load->code = OP_LOAD;
  load->results = access->code == OP_STORE ? access->operands : access->results;
  load->operands = arena_copy(arena, &address, sizeof(Value *));
  return load;
}

static bool is_initial(const Version *version) {
  const Value *stored = version->kind == VERSION_STORED ? version->write->operands[0] : NULL;
  const Op *slot = version->variable->base->value ? version->variable->base->value->def : NULL;
  if (stored)
    return slot && slot->code == OP_SLOT && !stored->def && !stored->owner->previous;
  return version->kind == VERSION_UNKNOWN && !version->write &&
         version->point == version->variable->base->defined;
}

static bool same_contents(void *context, const Op *access, const Op *earlier, const Op *later) {
  Subject *subject = context;
  if (!(access->flags & FLAG_ORDERED) &&
      is_plainly_unwritten(subject->cfg, later ? earlier : NULL, later ? later : earlier))
    return true;
  Versions *versions = versions_of(subject);
  MemoryVariable *variable = versions_variable(versions, load_like(subject->arena, access));
  Point first = versions_point(versions, earlier);
  Point second = later ? versions_point(versions, later) : first;
  if (!variable || variable->base->defined > first || variable->base->defined > second)
    return false;
  const Version *version = versions_at(versions, variable, first);
  return version &&
         (later ? version == versions_at(versions, variable, second) : is_initial(version));
}

static bool are_equal(void *context, const Value *a, const Value *b) {
  Subject *subject = context;
  Versions *versions = versions_of(subject);
  bool is_live = versions_op_at(versions, versions_point(versions, a->def)) == a->def;
  return is_live &&
         versions_address(versions, (Value *)a) == versions_address(versions, (Value *)b);
}

Viewpoint viewpoint_of(Subject *subject, const Loop *loop) {
  return (Viewpoint){subject->cfg, loop, .context = subject, same_contents, are_equal};
}

Subject *viewpoint_subject(const Viewpoint *view) {
  return view->context;
}

bool viewpoint_contains(const Viewpoint *view, const Value *value) {
  const Block *block = value_block(value);
  return view->loop ? loop_contains(view->cfg, view->loop, block)
                    : block && (value->def || block->previous);
}

// ---- Calls ----

static bool is_passed_to(Memory *memory, const Op *call, const Location *location) {
  for (uint32_t i = 0; i < call->operand_count; i++)
    if (value_may_be_address(call->operands[i]) &&
        memory_location(memory, call->operands[i], 0, 0).origin == location->origin)
      return true;
  return false;
}

static bool calls_alike(Subject *subject, const Op *op, const void *call) {
  (void)subject;
  return op->code == OP_CALL && str_equal(op->data.callee, ((const Op *)call)->data.callee);
}

// Whether `op` may write what the call reads.
static bool writes_for(Subject *subject, const Op *op, const void *call) {
  Memory *memory = is_inert(op) ? NULL : contents_of(subject)->memory;
  if (!memory || !memory_list_writes(memory, op))
    return false;
  vec_each (location, &memory->locations)
    if (location->kind != ORIGIN_PRIVATE || is_passed_to(memory, call, location))
      return true;
  return false;
}

typedef bool OpTest(Subject *subject, const Op *op, const void *context);

// Whether no operation that meets `test` runs before the loop and after `since`, which may be NULL.
static bool none_precedes(const Viewpoint *view, const Op *since, OpTest *test,
                          const void *context) {
  Subject *subject = view->context;
  BlockVec pending = {0};
  Map seen = {0};
  uint32_t steps = 0;
  vec_each (entry, &view->loop->entries)
    vec_push(subject->arena, &pending, (*entry)->from);
  while (pending.count) {
    const Block *block = vec_pop(&pending);
    void **mark = map_slot(subject->arena, &seen, block->id);
    if (*mark)
      continue;
    *mark = subject;
    const Op *op = block->last;
    for (; op && op != since; op = op->previous)
      if (steps++ > MAX_WALKED_OPS || test(subject, op, context))
        return false;
    const EdgeVec *edges = &cfg_info(view->cfg, block)->predecessors;
    for (uint32_t i = 0; !op && i < edges->count; i++)
      vec_push(subject->arena, &pending, edges->at[i]->from);
  }
  return true;
}

static uint32_t effects_of(Subject *subject, const Op *call) {
  return op_effect_flags(call, callee_of(subject->function, call, MAX_CALL_DEPTH));
}

bool call_is_current(const Viewpoint *view, const Op *call) {
  uint32_t flags = effects_of(view->context, call);
  if ((flags & FLAG_NO_READ && flags & FLAG_NO_WRITE) || !view->loop)
    return true;
  return none_precedes(view, call, flags & FLAG_NO_WRITE ? writes_for : calls_alike, call);
}

static const Value *object_at(const Value *address) {
  return llvm_without_shift(address, &(int64_t){0});
}

// A store of a parameter only gives the object its first value, and a const method changes none.
static bool may_change(Subject *subject, const Op *op, const void *object) {
  const Value *stored = op->code == OP_STORE ? value_without_copies(op->operands[0]) : NULL;
  if (is_inert(op) || (stored && stored != object && !stored->def && !stored->owner->previous))
    return false;
  bool is_call = op->code == OP_CALL;
  for (uint32_t i = is_call && str_starts_with(op->data.callee, "_ZNK"); i < op->operand_count; i++)
    if (object_at(op->operands[i]) == object)
      return !is_call || !(effects_of(subject, op) & FLAG_NO_WRITE);
  return false;
}

bool call_takes_changed_parameter(const Viewpoint *view, const Op *call) {
  Subject *subject = view->context;
  for (uint32_t i = 0; view->loop && subject->debug && i < call->operand_count; i++) {
    const Value *object = object_at(call->operands[i]);
    const Binding *variable = llvm_resident(subject->debug, object);
    if (variable && variable->is_parameter && !none_precedes(view, NULL, may_change, object))
      return true;
  }
  return false;
}

static bool plainly_writes(const Callee *callee) {
  vec_each (access, &callee->accesses)
    if (access->is_write)
      return true;
  return false;
}

// A read in a loop is asked about on entry to the loops around it.
const Op *helper_that_writes(Subject *subject, const Value *read) {
  const Op *load = value_def_if(prepared_original(read), OP_LOAD);
  if (!load || !subject->function->program)
    return NULL;
  const Loop *loop = cfg_info(subject->cfg, load->block)->loop;
  const Op *moment = loop ? outermost_around(loop)->entries.at[0]->from->last : load;
  Versions *versions = versions_of(subject);
  MemoryVariable *variable = versions_variable(versions, load);
  Point point = versions_point(versions, moment);
  const Version *version =
      variable && variable->base->defined <= point ? versions_at(versions, variable, point) : NULL;
  const Op *call =
      version && version->write && version->write->code == OP_CALL ? version->write : NULL;
  const Callee *callee = call ? callee_of(subject->function, call, MAX_CALL_DEPTH) : NULL;
  return callee && plainly_writes(callee) ? call : NULL;
}

// ---- Loads of MLIR ----

static bool writes(const Op *op) {
  return op_traits(op) & TRAIT_WRITES && !fir_description_flags(op);
}

static bool comes_just_before(const Viewpoint *view, const Op *load) {
  const Op *op = flat_original_loop(viewpoint_subject(view)->flat, view->loop->header);
  for (uint32_t steps = 0; op && op != load && steps < MAX_GLANCED_OPS; steps++)
    op = op->previous && !writes(op->previous) ? op->previous : NULL;
  return op == load;
}

bool load_is_current(const Viewpoint *view, const Op *load, bool is_argument) {
  if (is_argument || !view->loop)
    return same_contents(view->context, load, load, NULL);
  vec_each (entry, &view->loop->entries)
    if (!same_contents(view->context, load, load, (*entry)->from->last))
      return false;
  return true;
}

// Preparation has removed most loads of subscripts. One that gave the result of arithmetic may be
// of a variable that an enclosing loop has changed since its iteration began.
bool original_load_is_current(const void *context, const Op *load, bool is_argument) {
  const Viewpoint *view = context;
  const Value *copy = flat_value(viewpoint_subject(view)->flat, op_result(load));
  const Value *read = copy ? value_without_copies(copy) : NULL;
  const Op *access = read ? value_def_if(read, OP_LOAD) : NULL;
  if (!read || !view->loop || (read->def && !access))
    return false;
  if (!read->width || read != copy) {
    bool is_as_passed = !read->width || (access ? same_contents(view->context, access, access, NULL)
                                                : !read->owner->previous);
    return comes_just_before(view, load) && (!is_argument || is_as_passed);
  }
  return load_is_current(view, access, is_argument);
}

// ---- Merges ----

static Timeline *timeline_of(Subject *subject, const Value *merge) {
  Map *timelines = &contents_of(subject)->timelines;
  if (!timelines->count)
    vec_each (timeline, &subject->function->promoted)
      vec_each (assignment, &(*timeline)->assignments)
        if (assignment->is_merge)
          *map_slot(subject->arena, timelines, assignment->value->id) = *timeline;
  return map_get(timelines, merge->id);
}

bool merge_is_current(const Viewpoint *view, const Value *merge) {
  const Op *load = merge->slot ? value_def_if(merge->slot, OP_LOAD) : NULL;
  Timeline *timeline = load ? NULL : timeline_of(view->context, merge);
  if (timeline) {
    const Value *carried = timeline_carried(timeline, view->cfg, view->loop);
    return carried ? carried == merge : timeline_holds(timeline, view->cfg, view->loop, merge);
  }
  vec_each (entry, &view->loop->entries)
    if (load && !same_contents(view->context, load, merge->owner->first, (*entry)->from->last))
      return false;
  return true;
}
