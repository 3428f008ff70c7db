#include "cost/library.h"

#include "cost/estimate.h"
#include "cost/measures.h"
#include "cost/wraps.h"
#include "memory/pointers.h"
#include "program/call_graph.h"

// A function goes through the bytes that its arguments name. In `arguments`, each character stands
// for one: `s` for a string, `n` for a limit, `z` for the size of an object, and `-` for none of
// these.
typedef struct {
  const char *name, *arguments;
  enum { SUM, LEAST, PRODUCT, SORTS, BISECTS } combination;
} Routine;

static const Routine routines[] = {
    {"strlen", "s", SUM},        {"strnlen", "sn", LEAST},      {"strchr", "s", SUM},
    {"strrchr", "s", SUM},       {"strdup", "s", SUM},          {"strndup", "sn", LEAST},
    {"strcpy", "-s", SUM},       {"stpcpy", "-s", SUM},         {"strncpy", "--z", SUM},
    {"strcat", "ss", SUM},       {"strncat", "s-n", SUM},       {"strcmp", "ss", LEAST},
    {"strcasecmp", "ss", LEAST}, {"strncmp", "ssn", LEAST},     {"strncasecmp", "ssn", LEAST},
    {"strstr", "ss", PRODUCT},   {"strspn", "ss", PRODUCT},     {"strcspn", "ss", PRODUCT},
    {"strpbrk", "ss", PRODUCT},  {"memcpy", "--z", SUM},        {"memmove", "--z", SUM},
    {"memset", "--z", SUM},      {"memcmp", "--z", SUM},        {"bcmp", "--z", SUM},
    {"memchr", "--n", SUM},      {"qsort", "-zz", SORTS},       {"bsearch", "--z", BISECTS},
    {"memrchr", "--n", SUM},     {"mempcpy", "--z", SUM},       {"bzero", "-z", SUM},
    {"bcopy", "--z", SUM},       {"strchrnul", "s", SUM},       {"stpncpy", "--z", SUM},
    {"strcoll", "ss", SUM},      {"strcasestr", "ss", PRODUCT}, {"qsort_r", "-zz", SORTS},
};

// `llvm.memcpy.p0.p0.i64` and the fortified `__memcpy_chk` are memcpy.
static const Routine *routine_of(Str callee) {
  const Str prefix = STR("__"), suffix = STR("_chk");
  if (str_starts_with(callee, "llvm."))
    callee = intrinsic_stem(callee);
  else if (callee.length > prefix.length + suffix.length && str_starts_with(callee, prefix.at) &&
           str_equal((Str){callee.at + callee.length - suffix.length, suffix.length}, suffix))
    callee = (Str){callee.at + prefix.length, callee.length - prefix.length - suffix.length};
  for (size_t i = 0; i < countof(routines); i++)
    if (str_is(callee, routines[i].name))
      return &routines[i];
  return NULL;
}

bool library_calls_back(Str callee) {
  const Routine *routine = routine_of(callee);
  return routine && routine->combination >= SORTS;
}

static bool is_never_positive(Totals *totals, Expr e, const Block *block) {
  Expr most = upper_at(totals, e, block);
  return most && facts_prove_at_most(bare_facts(analysis_pool(totals_basis(totals)->analysis)),
                                     most, INT_ZERO);
}

// A string ends within its object.
static Expr by_object(ExprPool *pool, const Value *pointer) {
  while (pointer->def && op_moves_address(pointer->def))
    pointer = pointer->def->operands[0];
  const Op *global = value_def_if(pointer, OP_GLOBAL), *slot = value_def_if(pointer, OP_SLOT);
  uint64_t bytes = global ? global->data.global->bytes : slot ? slot->data.bytes : 0;
  return bytes ? expr_const(pool, int_of_unsigned(bytes - 1)) : NULL;
}

Expr string_bound(Totals *totals, const Value *pointer, const Op *reader) {
  Basis *basis = totals_basis(totals);
  ExprPool *pool = analysis_pool(basis->analysis);
  Expr size = by_object(pool, pointer);
  const Value *start = size ? NULL : string_start(basis, pointer);
  Expr length = string_length(basis, start, reader);
  if (!length)
    return size;
  Expr offset =
      expr_sub(pool, basis_plain(basis, pointer, UNSIGNED), basis_plain(basis, start, UNSIGNED));
  bool is_within = is_never_positive(totals, expr_neg(pool, offset), reader->block) &&
                   is_never_positive(totals, expr_sub(pool, offset, length), reader->block);
  return is_within ? length : NULL;
}

// No object fills half of a 64-bit address space, so its size may be read as signed.
static Expr size_of_object(Basis *basis, const Value *size) {
  enum { WIDE = 64 };
  Expr plain =
      without_falling_wraps(analysis_pool(basis->analysis), basis_plain(basis, size, UNSIGNED));
  Expr other = without_pointer_wraps(basis, basis_plain(basis, size, SIGNED));
  return size->width >= WIDE && other->size < plain->size
             ? positive_part(analysis_pool(basis->analysis), other)
             : plain;
}

static Expr amount_of(Totals *totals, const Op *call, uint32_t index, char kind) {
  const Value *argument = call->operands[index];
  if (kind == 's')
    return argument->type->kind == TYPE_POINTER ? string_bound(totals, argument, call) : NULL;
  if (!argument->width)
    return NULL;
  return kind == 'z' ? size_of_object(totals_basis(totals), argument)
                     : basis_plain(totals_basis(totals), argument, UNSIGNED);
}

static Expr halvings(ExprPool *pool, Expr count) {
  return expr_plus(pool, expr_binary(pool, EXPR_ILOG, count, expr_int(pool, 2)), 1);
}

// `first` and `second` may be NULL.
static Expr combined(ExprPool *pool, const Routine *routine, Expr first, Expr second) {
  if (!first || !second)
    return routine->combination == LEAST ? lower_order(first, second) : NULL;
  switch (routine->combination) {
  case LEAST:
    return expr_min(pool, first, second);
  case PRODUCT: // the terminator of the second is looked at too
    return expr_mul(pool, first, expr_plus(pool, second, 1));
  case SORTS: // each comparison may move an element
    return expr_mul(pool, expr_mul(pool, first, halvings(pool, first)), second);
  default:
    return expr_add(pool, first, second);
  }
}

CallCost library_cost(Totals *totals, const Op *call, Expr comparison) {
  ExprPool *pool = analysis_pool(totals_basis(totals)->analysis);
  const Routine *routine = routine_of(call->data.callee);
  if (!routine || call->operand_count < strlen(routine->arguments))
    return (CallCost){pool->zero, .is_unseen = !str_starts_with(call->data.callee, "llvm.")};
  Expr steps = NULL;
  for (uint32_t i = 0, seen = 0; routine->arguments[i]; i++) {
    if (routine->arguments[i] == '-')
      continue;
    Expr amount = amount_of(totals, call, i, routine->arguments[i]);
    if (amount && seen && routine->combination == SORTS)
      amount = expr_add(pool, amount, comparison);
    steps = seen++ ? combined(pool, routine, steps, amount) : amount;
  }
  if (steps && routine->combination == BISECTS)
    steps = expr_mul(pool, halvings(pool, steps), comparison);
  return (CallCost){.steps = steps};
}
