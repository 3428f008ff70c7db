// The inherent attributes that are decoded, as the generic form spells them.
#include "affine/syntax.h"
#include "ir/mlir/reader.h"
#include "ir/mlir/writer.h"

// ---- Flags ----

typedef struct {
  const char *keyword;
  const char *words[10]; // ends in NULL
  uint32_t bits[9];
} FlagSet;

static const FlagSet overflow = {"overflow", {"nsw", "nuw", "none"}, {FLAG_NSW, FLAG_NUW}};
static const FlagSet fastmath = {
    "fastmath",
    {"fast", "reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "none"},
    {FASTMATH_ALL, FASTMATH_REASSOC, FASTMATH_NNAN, FASTMATH_NINF, FASTMATH_NSZ, FASTMATH_ARCP,
     FASTMATH_CONTRACT, FASTMATH_AFN}};

static const char *const roundings[] = {"to_nearest_even", "downward",        "upward",
                                        "toward_zero",     "to_nearest_away", NULL};

static void read_flag_set(Reader *r, Op *op, const FlagSet *set) {
  mlir_each_item (r, "<>")
    op->flags |= set->bits[mlir_read_choice(r, set->words, "a flag")];
}

static void write_flag_set(Writer *w, uint32_t flags, const FlagSet *set) {
  mlir_emit(w, "$z<", set->keyword);
  for (uint32_t i = 0, written = 0; set->bits[i]; i++) {
    if ((flags & set->bits[i]) != set->bits[i])
      continue;
    flags &= ~set->bits[i];
    mlir_write_separator(w, written++);
    text_put(w->out, set->words[i]);
  }
  text_char(w->out, '>');
}

void mlir_read_flags(Reader *r, Op *op) {
  PropertySet decoded = mlir_syntax[op->code].decoded;
  for (uint32_t i = 0; decoded & HAS(ROUNDING) && roundings[i]; i++)
    if (mlir_accept(r, roundings[i]))
      mlir_op_syntax(r)->text = str_from(roundings[i]);
  if (decoded & HAS(EXACT) && mlir_accept(r, "exact"))
    op->flags |= FLAG_EXACT;
  if (decoded & HAS(OVERFLOW) && mlir_accept(r, "overflow"))
    read_flag_set(r, op, &overflow);
  if (decoded & HAS(FASTMATH) && mlir_accept(r, "fastmath"))
    read_flag_set(r, op, &fastmath);
}

void mlir_write_flags(Writer *w, const Op *op) {
  PropertySet decoded = mlir_syntax[op->code].decoded;
  if (decoded & HAS(ROUNDING) && mlir_own_syntax(op)->text.length)
    mlir_emit(w, " $s", op->syntax->text);
  if (decoded & HAS(EXACT) && op->flags & FLAG_EXACT)
    text_put(w->out, " exact");
  if ((decoded & HAS(OVERFLOW) && op->flags & (FLAG_NSW | FLAG_NUW)) ||
      (decoded & HAS(FASTMATH) && op->flags & FASTMATH_ALL)) {
    text_char(w->out, ' ');
    write_flag_set(w, op->flags, decoded & HAS(OVERFLOW) ? &overflow : &fastmath);
  }
}

static void read_flags(Reader *r, Op *op, Property property) {
  bool is_overflow = property == PROPERTY_OVERFLOW;
  mlir_expect(r, is_overflow ? "#arith.overflow" : "#arith.fastmath");
  read_flag_set(r, op, is_overflow ? &overflow : &fastmath);
}

static bool write_flags(Writer *w, const Op *op, Property property) {
  text_put(w->out, "#arith.");
  write_flag_set(w, op->flags, property == PROPERTY_OVERFLOW ? &overflow : &fastmath);
  return true;
}

// ---- Numbers ----

static int64_t read_typed_number(Reader *r, int64_t low, int64_t high) {
  size_t position = r->at;
  int64_t number = mlir_read_int64(r);
  if (number < low || number > high)
    mlir_refuse(r, position, "expected a number from %lld to %lld", (long long)low,
                (long long)high);
  if (mlir_accept(r, ":"))
    mlir_read_type(r);
  return number;
}

static void read_number(Reader *r, Op *op, Property property) {
  if (property == PROPERTY_STEP)
    op->data.affine->step = read_typed_number(r, 0, INT64_MAX);
  else if (property == PROPERTY_ROUNDING)
    mlir_op_syntax(r)->text = str_from(roundings[read_typed_number(r, 0, countof(roundings) - 2)]);
  else if (op->code == OP_ICMP)
    op->data.predicate = (Predicate)read_typed_number(r, 0, CMP_UGE);
  else
    op->data.float_predicate = (FloatPredicate)read_typed_number(r, 0, FCMP_TRUE);
}

static bool write_number(Writer *w, const Op *op, Property property) {
  if (property == PROPERTY_STEP) {
    mlir_emit(w, "$d : index", op->data.affine->step);
  } else if (property == PROPERTY_PREDICATE) {
    mlir_emit(w, "$d : i64",
              op->code == OP_ICMP ? (int64_t)op->data.predicate : op->data.float_predicate);
  } else {
    int64_t mode = 0;
    while (roundings[mode] && !str_is(mlir_own_syntax(op)->text, roundings[mode]))
      mode++;
    mlir_emit(w, "$d : i32", mode);
    return roundings[mode];
  }
  return true;
}

// ---- Lists of numbers ----

// Where the operation itself keeps such a list, if it does.
static MixedVec *stored_list(const Op *op, Property property) {
  switch (property) {
  case PROPERTY_LOWER_GROUPS:
    return &op->data.affine->parallel->lower_groups;
  case PROPERTY_UPPER_GROUPS:
    return &op->data.affine->parallel->upper_groups;
  case PROPERTY_STEPS:
    return &op->data.affine->parallel->steps;
  case PROPERTY_REDUCTIONS:
    return &op->data.affine->parallel->reductions;
  case PROPERTY_BASIS:
    return (MixedVec *)&op->data.mixed;
  default:
    return NULL;
  }
}

static bool is_static_bound(Property property) {
  return property >= PROPERTY_STATIC_LOWER && property <= PROPERTY_STATIC_STEP;
}

static void read_list(Reader *r, Op *op, Property property) {
  size_t position = r->at;
  IntVec numbers = mlir_read_integer_array(r);
  MixedVec *list = stored_list(op, property);
  if (!list)
    list = is_static_bound(property) ? &mlir_lists(r)->bounds[property - PROPERTY_STATIC_LOWER]
           : property == PROPERTY_SEGMENTS      ? &mlir_lists(r)->segments
           : property == PROPERTY_CASE_SEGMENTS ? &mlir_lists(r)->case_segments
           : property == PROPERTY_BY_REFERENCE  ? &mlir_op_syntax(r)->clauses->is_by_reference
                                                : &mlir_op_syntax(r)->weights;
  *list = (MixedVec){0};
  vec_each (number, &numbers) {
    if (!int_fits_int64(*number))
      mlir_refuse(r, position, "a number does not fit in 64 bits");
    vec_push(r->arena, list, int_to_int64(*number));
  }
}

static MixedVec list_of(Writer *w, const Op *op, Property property) {
  MixedVec list = {0}, *stored = stored_list(op, property);
  if (stored)
    return *stored;
  if (property == PROPERTY_SEGMENTS)
    return mlir_segments(w->ir->arena, op);
  if (is_static_bound(property)) {
    uint32_t loops = op->data.mixed.count / 3;
    for (uint32_t i = 0; i < loops; i++)
      vec_push(w->ir->arena, &list,
               op->data.mixed.at[(property - PROPERTY_STATIC_LOWER) * loops + i]);
    return list;
  }
  if (property != PROPERTY_CASE_SEGMENTS)
    return mlir_own_syntax(op)->weights;
  for (uint32_t i = 1; i < op->edge_count; i++)
    vec_push(w->ir->arena, &list, op->edges[i].arguments.count);
  return list;
}

static bool write_array(Writer *w, const Op *op, Property property) {
  MixedVec list = list_of(w, op, property);
  bool is_wide = is_static_bound(property) || property == PROPERTY_BASIS;
  mlir_emit(w, "array<$z$z$N>", is_wide ? "i64" : "i32", list.count ? ": " : "", list);
  return list.count || (property != PROPERTY_BRANCH_WEIGHTS && property != PROPERTY_REGION_WEIGHTS);
}

static bool write_list(Writer *w, const Op *op, Property property) {
  mlir_emit(w, "[$N]", list_of(w, op, property));
  return true;
}

static bool write_booleans(Writer *w, const Op *op, Property property) {
  (void)property;
  const MixedVec *list = &mlir_clauses(op)->is_by_reference;
  for (uint32_t i = 0; i < list->count; i++)
    mlir_emit(w, i ? ", $z" : "array<i1: $z", list->at[i] ? "true" : "false");
  text_char(w->out, '>');
  return list->count;
}

static bool write_tensor(Writer *w, const Op *op, Property property) {
  MixedVec list = list_of(w, op, property);
  mlir_emit(w, list.count ? "dense<[$N]>" : "dense<>", list);
  mlir_emit(w, " : tensor<$dxi32>", (int64_t)list.count);
  return true;
}

// They are reduced to the selector's width once that is known.
static void read_cases(Reader *r, Op *op, Property property) {
  (void)property;
  op->data.cases = mlir_read_integer_array(r);
}

static bool write_cases(Writer *w, const Op *op, Property property) {
  const IntVec *cases = &op->data.cases;
  const Type *type = op->operands[0]->type;
  text_put(w->out, property != PROPERTY_CASES ? "dense<["
                   : cases->count             ? "array<i64: "
                                              : "array<i64");
  for (uint32_t i = 0; i < cases->count; i++) {
    mlir_write_separator(w, i);
    mlir_write_signed(w, cases->at[i], type->width);
  }
  mlir_emit(w, property == PROPERTY_CASES ? ">" : "]> : vector<$dx$t>", (int64_t)cases->count,
            type);
  return property == PROPERTY_CASES || cases->count;
}

// ---- Affine maps ----

static AffineMap read_affine(Reader *r, AffineMap (*read)(ExprPool *, Str, size_t *)) {
  size_t resume = mlir_enter_alias(r), end = r->at;
  if (mlir_peek(r) == '#')
    mlir_refuse(r, end, "the alias '%.*s' is not defined",
                STR_ARG(mlir_take(r, mlir_after_name(r, end))));
  AffineMap map = read(r->ir->pool, r->text, &end);
  mlir_take(r, end);
  mlir_leave_alias(r, resume);
  return map;
}

AffineMap mlir_read_map(Reader *r) {
  return read_affine(r, affine_read_map);
}

AffineMap mlir_read_set(Reader *r) {
  return read_affine(r, affine_read_set);
}

static AffineMap *stored_map(const Op *op, Property property) {
  bool is_upper = property == PROPERTY_UPPER_MAP || property == PROPERTY_UPPER_MAPS;
  return is_upper ? &op->data.affine->upper : &op->data.affine->map;
}

static void read_map(Reader *r, Op *op, Property property) {
  *stored_map(op, property) = property == PROPERTY_SET ? mlir_read_set(r) : mlir_read_map(r);
}

static bool write_map(Writer *w, const Op *op, Property property) {
  (property == PROPERTY_SET ? affine_write_set : affine_write_map)(w->out, w->ir->pool,
                                                                   stored_map(op, property));
  return true;
}

// ---- Text ----

static void read_text(Reader *r, Op *op, Property property) {
  OpSyntax *syntax = mlir_op_syntax(r);
  if (property == PROPERTY_CALLEE)
    op->data.callee = mlir_read_symbol(r);
  else if (property == PROPERTY_SYMBOL)
    *(op->code == OP_FUNC ? &op->data.callee : &syntax->name) = mlir_read_string(r);
  else
    syntax->text = mlir_read_string(r);
}

static bool write_text(Writer *w, const Op *op, Property property) {
  const OpSyntax *syntax = mlir_own_syntax(op);
  bool is_function = op->code == OP_FUNC || op->code == OP_CALL;
  Str text = property == PROPERTY_VISIBILITY || property == PROPERTY_MESSAGE ? syntax->text
             : is_function                                                   ? op->data.callee
                                                                             : syntax->name;
  mlir_emit(w, property == PROPERTY_CALLEE ? "$@" : "\"$s\"", text);
  return text.length || property == PROPERTY_MESSAGE ||
         (is_function && property != PROPERTY_VISIBILITY);
}

static void read_value(Reader *r, Op *op, Property property) {
  if (property == PROPERTY_VALUE)
    mlir_read_constant(r, op);
  else
    mlir_expect(r, "#ub.poison");
}

static bool write_value(Writer *w, const Op *op, Property property) {
  if (property == PROPERTY_VALUE)
    mlir_write_constant(w, op);
  return property == PROPERTY_VALUE;
}

static void read_signature(Reader *r, Op *op, Property property) {
  (void)op, (void)property;
  Signature read = mlir_read_signature(r), *signature = mlir_op_syntax(r)->signature;
  signature->inputs = read.inputs;
  signature->results = read.results;
}

static void write_type_list(Writer *w, TypeVec types) {
  text_char(w->out, '(');
  for (uint32_t i = 0; i < types.count; i++)
    mlir_emit(w, i ? ", $t" : "$t", types.at[i]);
  text_char(w->out, ')');
}

static bool write_signature(Writer *w, const Op *op, Property property) {
  (void)property;
  Signature signature = mlir_signature_of(w->ir, op);
  write_type_list(w, signature.inputs);
  text_put(w->out, " -> ");
  if (signature.results.count == 1)
    mlir_write_result_type(w, signature.results.at[0]);
  else
    write_type_list(w, signature.results);
  return true;
}

static StrVec *stored_texts(const OpSyntax *syntax, Property property) {
  Signature *signature = syntax->signature;
  Clauses *clauses = syntax->clauses;
  if (signature)
    return property == PROPERTY_INPUT_ATTRIBUTES ? &signature->input_attributes
                                                 : &signature->result_attributes;
  return !clauses                                 ? NULL
         : property == PROPERTY_LOCAL_SYMBOLS     ? &clauses->local_symbols
         : property == PROPERTY_REDUCTION_SYMBOLS ? &clauses->reduction_symbols
                                                  : &clauses->reduction_kinds;
}

static void read_texts(Reader *r, Op *op, Property property) {
  StrVec *texts = stored_texts(mlir_op_syntax(r), property);
  mlir_each_item (r, "[]") {
    size_t resume = mlir_enter_alias(r);
    if (op->code == OP_FUNC && mlir_peek(r) != '{')
      mlir_expected(r, "a dictionary");
    vec_push(r->arena, texts, mlir_read_attribute(r));
    mlir_leave_alias(r, resume);
  }
}

static bool write_texts(Writer *w, const Op *op, Property property) {
  const StrVec *texts = stored_texts(mlir_own_syntax(op), property);
  if (!texts)
    return false;
  for (uint32_t i = 0; i < texts->count; i++)
    mlir_emit(w, i ? ", $s" : "[$s", texts->at[i]);
  text_char(w->out, ']');
  return texts->count;
}

// ---- The table ----

// A row without functions is a unit attribute. One with flags is written only if one of them is
// set.
static const struct {
  const char *name;
  void (*read)(Reader *r, Op *op, Property property);
  bool (*write)(Writer *w, const Op *op, Property property); // false if it is better left out
  uint32_t flags;
  const char *old_name; // in MLIR 15
} properties[] = {
#define ROW(property, ...) [PROPERTY_##property] = {.name = __VA_ARGS__}
    ROW(OVERFLOW, "overflowFlags", read_flags, write_flags, FLAG_NSW | FLAG_NUW),
    ROW(EXACT, "isExact", .flags = FLAG_EXACT),
    ROW(FASTMATH, "fastmath", read_flags, write_flags, FASTMATH_ALL),
    ROW(ROUNDING, "roundingmode", read_number, write_number),
    ROW(PREDICATE, "predicate", read_number, write_number),
    ROW(VALUE, "value", read_value, write_value),
    ROW(POISON, "value", read_value, write_value),
    ROW(CALLEE, "callee", read_text, write_text),
    ROW(SYMBOL, "sym_name", read_text, write_text),
    ROW(VISIBILITY, "sym_visibility", read_text, write_text),
    ROW(SIGNATURE, "function_type", read_signature, write_signature),
    ROW(INPUT_ATTRIBUTES, "arg_attrs", read_texts, write_texts),
    ROW(RESULT_ATTRIBUTES, "res_attrs", read_texts, write_texts),
    ROW(MESSAGE, "msg", read_text, write_text),
    ROW(BRANCH_WEIGHTS, "branch_weights", read_list, write_array),
    ROW(REGION_WEIGHTS, "region_weights", read_list, write_array),
    ROW(CASES, "cases", read_cases, write_cases),
    ROW(CASE_VALUES, "case_values", read_cases, write_cases),
    ROW(CASE_SEGMENTS, "case_operand_segments", read_list, write_array),
    ROW(SEGMENTS, "operandSegmentSizes", read_list, write_array,
        .old_name = "operand_segment_sizes"),
    ROW(UNSIGNED, "unsignedCmp", .flags = FLAG_UNSIGNED_LOOP),
    ROW(STATIC_LOWER, "staticLowerBound", read_list, write_array),
    ROW(STATIC_UPPER, "staticUpperBound", read_list, write_array),
    ROW(STATIC_STEP, "staticStep", read_list, write_array),
    ROW(MAP, "map", read_map, write_map),
    ROW(SET, "condition", read_map, write_map),
    ROW(LOWER_MAP, "lowerBoundMap", read_map, write_map, .old_name = "lower_bound"),
    ROW(UPPER_MAP, "upperBoundMap", read_map, write_map, .old_name = "upper_bound"),
    ROW(STEP, "step", read_number, write_number),
    ROW(LOWER_MAPS, "lowerBoundsMap", read_map, write_map),
    ROW(UPPER_MAPS, "upperBoundsMap", read_map, write_map),
    ROW(LOWER_GROUPS, "lowerBoundsGroups", read_list, write_tensor),
    ROW(UPPER_GROUPS, "upperBoundsGroups", read_list, write_tensor),
    ROW(STEPS, "steps", read_list, write_list),
    ROW(REDUCTIONS, "reductions", read_list, write_list),
    ROW(BASIS, "static_basis", read_list, write_array),
    ROW(DISJOINT, "disjoint", .flags = FLAG_DISJOINT),
    ROW(FINAL_VALUE, "finalValue", .flags = FLAG_FINAL_VALUE),
    ROW(UNORDERED, "unordered", .flags = FLAG_UNORDERED),
    ROW(REDUCTION_KINDS, "reduceAttrs", read_texts, write_texts),
    ROW(CONCURRENT_KINDS, "reduce_attrs", read_texts, write_texts),
    ROW(REDUCTION_SYMBOLS, "reduce_syms", read_texts, write_texts),
    ROW(LOCAL_SYMBOLS, "local_syms", read_texts, write_texts),
    ROW(BY_REFERENCE, "reduce_byref", read_list, write_booleans),
#undef ROW
};

static const PropertySet required =
    HAS(PREDICATE) | HAS(VALUE) | HAS(CALLEE) | HAS(SIGNATURE) | HAS(MESSAGE) | HAS(CASES) |
    HAS(STATIC_LOWER) | HAS(STATIC_UPPER) | HAS(STATIC_STEP) | HAS(MAP) | HAS(SET) |
    HAS(LOWER_MAP) | HAS(UPPER_MAP) | HAS(STEP) | HAS(LOWER_MAPS) | HAS(UPPER_MAPS);

static Property first_of(PropertySet set) {
  return (Property)__builtin_ctzll(set);
}

static void decode(Reader *r, Property property, bool has_value) {
  OpState *state = r->state;
  if (state->seen >> property & 1)
    mlir_refuse(r, r->end, "'%s' is given twice", properties[property].name);
  state->seen |= (PropertySet)1 << property;
  if (!properties[property].read) {
    static const char *const values[] = {"false", "true", "unit", NULL};
    if (!has_value || mlir_read_choice(r, values, "true, false or unit"))
      state->op->flags |= properties[property].flags;
    return;
  }
  if (!has_value)
    mlir_expected(r, "'='");
  size_t resume = mlir_enter_alias(r);
  properties[property].read(r, state->op, property);
  mlir_leave_alias(r, resume);
}

static bool is_index_comparison(const Op *op) {
  return op->code == OP_ICMP && mlir_is_of_index_dialect(op);
}

bool mlir_decode_property(Reader *r, Str name, bool has_value) {
  if (has_value && is_index_comparison(r->state->op) && str_is(name, "pred")) {
    mlir_read_index_predicate(r, r->state->op);
    return true;
  }
  for (PropertySet set = mlir_syntax[r->state->op->code].decoded; set; set &= set - 1) {
    Property property = first_of(set);
    if (str_is(name, properties[property].name) ||
        mlir_is_among(name, properties[property].old_name)) {
      decode(r, property, has_value);
      return true;
    }
  }
  return false;
}

void mlir_require_properties(Reader *r, const Op *op) {
  PropertySet needed = mlir_syntax[op->code].decoded & required;
  PropertySet missing = (op->code == OP_FUNC ? needed | HAS(SYMBOL) : needed) & ~r->state->seen;
  if (missing)
    mlir_refuse(r, op->position, "'%s' needs the attribute '%s'", op_code_name(op->code),
                properties[first_of(missing)].name);
}

uint32_t mlir_write_properties(Writer *w, const Op *op) {
  if (is_index_comparison(op)) {
    mlir_write_index_predicate(w, op);
    return 1;
  }
  uint32_t count = 0;
  for (PropertySet set = mlir_syntax[op->code].decoded; set; set &= set - 1) {
    Property property = first_of(set);
    if (properties[property].flags && !(op->flags & properties[property].flags))
      continue;
    size_t start = w->out->length;
    mlir_write_separator(w, count);
    mlir_emit(w, properties[property].write ? "$z = " : "$z", properties[property].name);
    if (!properties[property].write || properties[property].write(w, op, property))
      count++;
    else
      w->out->length = start;
  }
  return count;
}
