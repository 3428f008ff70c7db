// Chooses among the variables that hold a value and the places that it is read from.
#include "ir/llvm/spelling.h"

#include "ir/llvm/fortran_arrays.h"
#include "ir/llvm/variable.h"

typedef struct {
  Selector selector; // first, so that it leads back to the speller
  LlvmDebug *debug;
  const Viewpoint *view; // or NULL
  uint32_t address_depth;
  bool may_mark;
  bool prefers_places; // to the variables that have a copy of an address
} Speller;

// An object, and how it was come by.
typedef struct {
  Object object;
  Choice choice;
  bool is_in_parameter; // it is a part of one that lives in memory
} Spelling;

static const Spelling unknown;

static Spelling spell_value(Speller *speller, const Value *value);

static bool is_known(Spelling spelling) {
  return spelling.object.text.length;
}

static Access access_of(const Type *type, uint64_t bytes) {
  return (Access){.bytes = bytes, .kind = type->kind};
}

// ---- What a name stands for at the viewpoint ----

static bool is_inside(const Viewpoint *view, const Block *block) {
  return !view->moment && (!view->loop || loop_contains(view->cfg, view->loop, block));
}

// Whether the place of `access` is at the viewpoint as it is before `op`, which may be NULL for
// the entry to the function.
static bool is_unchanged(const Viewpoint *view, const Op *access, const Op *op) {
  if (view->moment || !view->loop)
    return view->moment && op ? view->same_contents(view->context, access, op, view->moment) : !op;
  vec_each (entry, &view->loop->entries) {
    const Op *end = (*entry)->from->last;
    if (!view->same_contents(view->context, access, op ? op : end, op ? end : NULL))
      return false;
  }
  return true;
}

static bool store_lasts(const Viewpoint *view, const Op *store) {
  return view->loop && store->block != view->loop->header &&
         cfg_is_reachable(view->cfg, store->block) &&
         cfg_dominates(view->cfg, store->block, view->loop->header) &&
         is_unchanged(view, store, store->next);
}

// Such a length never changes.
static Str string_of_length(const Speller *speller, const Binding *holder) {
  return holder->choice == CHOICE_LAST && llvm_language_is(speller->debug, "DW_LANG_Fortran")
             ? llvm_string_of_length(speller->debug, holder->variable)
             : (Str){0};
}

// A parameter that an enclosing loop changes could be taken either way, so it names nothing.
static bool holds_here(const Speller *speller, const Binding *holder) {
  const Viewpoint *view = speller->view;
  if (!view || string_of_length(speller, holder).length)
    return true;
  if (holder->is_parameter && !holder->is_passed)
    return false;
  if (!view->loop || (holder->is_passed && (holder->store || !view->loop->parent)))
    return holder->is_passed;
  if (holder->store)
    return store_lasts(view, holder->store) && llvm_owns_name(speller->debug, holder, view->loop);
  Timeline *timeline = llvm_timeline(speller->debug, holder);
  const Value *carried = timeline_carried(timeline, view->cfg, view->loop);
  if (holder->is_passed)
    return !carried;
  // In `a[j]`, a reader would take a variable of the loop itself to move.
  if (speller->address_depth && timeline_merge(timeline, view->cfg, view->loop))
    return false;
  return (carried ? carried == holder->value
                  : timeline_holds(timeline, view->cfg, view->loop, holder->value)) &&
         llvm_owns_name(speller->debug, holder, view->loop);
}

// `value` is what `load` gave, or a merge of the contents of its place.
static bool read_lasts(const Speller *speller, const Op *load, const Value *value,
                       bool is_in_parameter) {
  const Viewpoint *view = speller->view;
  if (!view)
    return true;
  const Op *op = value->def ? value->def : value->owner->first;
  if (is_inside(view, op->block))
    return value->def && (!is_in_parameter || is_unchanged(view, load, NULL));
  return is_in_parameter ? view->same_contents(view->context, load, op, NULL)
                         : is_unchanged(view, load, op);
}

// ---- Variables ----

static Object in_variable(Speller *speller, const Binding *binding, Str name, Access access) {
  access.offset = (int64_t)((uint64_t)access.offset + binding->offset);
  Object variable = {name, .type = llvm_type_named(speller->debug, binding->variable->type)};
  return select_part(&speller->selector, variable, access);
}

static Spelling spell_holder(Speller *speller, const Binding *holder) {
  const DebugNode *type = llvm_type_named(speller->debug, holder->variable->type);
  const Type *held = holder->value->type;
  Str name = holder->variable->name;
  Str string = speller->selector.alternative ? (Str){0} : string_of_length(speller, holder);
  if (string.length)
    return (Spelling){.object = {selector_join(&speller->selector, STR("len"), "(", string, ")"),
                                 .type = fortran_integer_type(UNSIGNED)}};
  bool is_whole = !type->elements && !holder->offset;
  return (Spelling){
      is_whole ? (Object){name, .type = type}
               : in_variable(speller, holder, name, access_of(held, (held->width + 7) / 8)),
      .choice = holder->choice};
}

// The holders of a value, and then those of the values that it is a copy of.
static BindingVec holders_of(const Speller *speller, const Value *value) {
  const Viewpoint *view = speller->view;
  BindingVec holders = *llvm_holders(speller->debug, value);
  bool is_made = view && value->def && value->def->block && value->id >= view->cfg->first_made;
  const ValueVec *originals = is_made ? llvm_originals(speller->debug, value) : NULL;
  holders.capacity = holders.count; // so that the shared list stays as it is
  for (uint32_t i = 0; originals && i < originals->count; i++) {
    const Value *original = originals->at[i];
    if (original == value || original->def->code != value->def->code ||
        !view->are_equal(view->context, original, value))
      continue;
    vec_each (holder, llvm_holders(speller->debug, original)) {
      vec_push(speller->debug->arena, &holders, *holder);
      vec_last(&holders).choice = holder->choice ? holder->choice : CHOICE_SECOND;
    }
  }
  return holders;
}

static Spelling spell_held(Speller *speller, const BindingVec *holders, Choice from, Choice to) {
  vec_each (holder, holders) {
    bool is_wanted = !holder->shift && holder->choice >= from && holder->choice <= to;
    Spelling held =
        is_wanted && holds_here(speller, holder) ? spell_holder(speller, holder) : unknown;
    if (is_known(held))
      return held;
  }
  return unknown;
}

// ---- Subscripts ----

static const char *sign_of(OpCode code) {
  static const char *const signs[OP_CODE_COUNT] = {
      [OP_ADD] = "+",   [OP_SUB] = "-",   [OP_MUL] = "*",  [OP_SDIV] = "/",
      [OP_UDIV] = "/",  [OP_SREM] = "%",  [OP_UREM] = "%", [OP_SHL] = "<<",
      [OP_ASHR] = ">>", [OP_LSHR] = ">>", [OP_AND] = "&"};
  return signs[code];
}

// How tightly the surroundings of a term bind.
typedef enum { IN_BRACKETS, IN_SUM, IN_PRODUCT, IN_OTHER } Surroundings;

static Str spell_term(Speller *speller, const Value *value, Surroundings around);

static Str spell_arithmetic(Speller *speller, const Op *op, Surroundings around) {
  if (op->code == OP_SEXT || op->code == OP_ZEXT)
    return spell_term(speller, op->operands[0], around);
  const char *sign = sign_of(op->code);
  if (!sign)
    return (Str){0};
  bool is_sum = op->code == OP_ADD || op->code == OP_SUB;
  Surroundings own = is_sum ? IN_SUM : op->code == OP_MUL ? IN_PRODUCT : IN_OTHER;
  Str x = spell_term(speller, op->operands[0], own);
  Str y = spell_term(speller, op->operands[1], op->code == OP_SUB ? IN_PRODUCT : own);
  if (!x.length || !y.length)
    return (Str){0};
  Str text =
      selector_join(&speller->selector, x, op->code == OP_ADD && *y.at == '-' ? "" : sign, y, "");
  return around == IN_BRACKETS || (own != IN_OTHER && around <= own)
             ? text
             : selector_join(&speller->selector, STR(""), "(", text, ")");
}

static Str spell_number(Speller *speller, const Value *constant, bool is_enclosed) {
  Text number = {.arena = speller->debug->arena};
  int_print(&number, int_wrap(number.arena, *value_constant(constant), constant->width, SIGNED));
  return is_enclosed || *number.at != '-'
             ? text_str(&number)
             : selector_join(&speller->selector, STR(""), "(", text_str(&number), ")");
}

// Empty if it cannot be spelled.
static Str spell_term(Speller *speller, const Value *value, Surroundings around) {
  value = value_without_copies(value);
  if (value_constant(value))
    return spell_number(speller, value, around <= IN_SUM);
  Object object = spell_value(speller, value).object;
  Str text = object.is_vague ? (Str){0} : object.text;
  if (selector_descend(&speller->selector) && !text.length && value->def && value->width)
    text = spell_arithmetic(speller, value->def, around);
  speller->selector.depth--;
  if (!text.length && speller->may_mark && value_block(value) &&
      !is_inside(speller->view, value_block(value)))
    text = speller->view->mark(speller->view->marker, value);
  return text;
}

static Str spell_index(Selector *selector, const Value *index) {
  return spell_term((Speller *)selector, index, IN_BRACKETS);
}

// ---- Places ----

static bool add_offset(const Speller *speller, Access *access, const Value *offset) {
  offset = value_without_copies(offset);
  const Int *constant = value_constant(offset);
  if (constant) {
    Int bytes = int_wrap(speller->debug->arena, *constant, offset->width, SIGNED);
    return int_fits_int64(bytes) &&
           !__builtin_add_overflow(access->offset, int_to_int64(bytes), &access->offset);
  }
  const Op *product = value_def_if(offset, OP_MUL);
  const Int *scale = product ? value_constant(product->operands[1]) : NULL;
  if (access->index_count == MAX_INDICES)
    return false;
  access->indices[access->index_count++] =
      scale ? (Index){product->operands[0], scale->low} : (Index){offset, 1};
  return true;
}

// A global of C that is only declared has no debug information, but its symbol is its name.
static Spelling spell_plain_global(Speller *speller, const Op *global, Access access) {
  const Symbol *symbol = (const Symbol *)global->data.global;
  bool is_whole = symbol->type && symbol->type->form == FORM_SCALAR && !access.offset &&
                  !access.index_count && symbol->type->type.width == access.bytes * 8;
  if (!is_whole || symbol->debug || str_starts_with(symbol->name, "_"))
    return unknown;
  return (Spelling){.object = {symbol->name, .type = llvm_debug_node(speller->debug->reader, 0)}};
}

// A global of another namespace, module of Rust or class has that in front of it: `limits::n`.
static Str qualified_name(Speller *speller, const DebugNode *variable) {
  LlvmReader *reader = speller->debug->reader;
  Node home = variable->declaration ? llvm_debug_node(reader, variable->declaration)->scope
                                    : variable->scope;
  const DebugNode *scope = llvm_debug_node(reader, home);
  bool is_foreign =
      (str_is(scope->kind, "!DINamespace") || str_is(scope->kind, "!DICompositeType")) &&
      scope->name.length && !str_contains(scope->name, "<") &&
      !llvm_lies_in_scope(speller->debug, home);
  return is_foreign && !speller->selector.alternative
             ? selector_join(&speller->selector, scope->name, "::", variable->name, "")
             : variable->name;
}

static Spelling spell_resident(Speller *speller, const Binding *resident, Access access) {
  if (speller->view && !llvm_owns_name(speller->debug, resident, speller->view->loop))
    return unknown;
  // An element, and anything within an argument of Fortran, is a read like `p->n`.
  bool is_read =
      access.index_count || (llvm_type_named(speller->debug, resident->variable->type)->elements &&
                             llvm_language_is(speller->debug, "DW_LANG_Fortran"));
  return (Spelling){
      in_variable(speller, resident, qualified_name(speller, resident->variable), access),
      resident->choice == CHOICE_LAST ? CHOICE_LAST : CHOICE_FIRST,
      resident->is_parameter && !is_read};
}

// The less the better. A type that explains the offset is the one that the source has cast to.
static uint32_t penalty(const Speller *speller, Spelling spelling) {
  bool is_as_good = spelling.choice == CHOICE_SECOND && !speller->prefers_places;
  return !is_known(spelling) ? UINT32_MAX
                             : 8U * spelling.object.is_stretched + 4U * spelling.object.is_vague +
                                   (is_as_good ? 0 : spelling.choice);
}

static Spelling better(const Speller *speller, Spelling a, Spelling b) {
  return penalty(speller, b) < penalty(speller, a) ? b : a;
}

static Spelling through(Speller *speller, Spelling pointer, Access access) {
  return (Spelling){select_through_pointer(&speller->selector, pointer.object, access),
                    .choice = pointer.choice};
}

static Spelling through_holders(Speller *speller, const Value *base, Access access) {
  BindingVec holders = holders_of(speller, base);
  Spelling best = unknown;
  for (uint32_t i = 0; i < holders.count && penalty(speller, best); i++) {
    const Binding *holder = &holders.at[i];
    Access shifted = access;
    shifted.offset = (int64_t)((uint64_t)access.offset - (uint64_t)holder->shift);
    if ((!holder->shift || (shifted.offset >= 0 && !speller->prefers_places)) &&
        holds_here(speller, holder))
      best = better(speller, best, through(speller, spell_holder(speller, holder), shifted));
  }
  return best;
}

// The mark stands for the value alone, so the type is that of the name where it is defined.
static Spelling through_mark(Speller *speller, const Value *base, Access access) {
  if (!speller->may_mark || !value_block(base) || is_inside(speller->view, value_block(base)))
    return unknown;
  Speller anywhere = {speller->selector, .debug = speller->debug};
  Spelling pointer = spell_value(&anywhere, base);
  if (!is_known(pointer))
    return unknown;
  pointer = (Spelling){
      .object = {speller->view->mark(speller->view->marker, base), .type = pointer.object.type}};
  return through(speller, pointer, access);
}

static Spelling spell_read(Speller *speller, const Value *value);

static Spelling spell_from(Speller *speller, const Value *base, Access access) {
  base = value_without_copies(base);
  const Op *step = base->def, *global = value_def_if(base, OP_GLOBAL);
  Binding part =
      global ? llvm_global_variable(speller->debug, global, access.offset) : (Binding){0};
  const Binding *resident = part.variable ? &part : llvm_resident(speller->debug, base);
  if (resident)
    return spell_resident(speller, resident, access);
  if (global)
    return spell_plain_global(speller, global, access);
  Spelling best = through_holders(speller, base, access);
  if (!penalty(speller, best))
    return best;
  if (selector_descend(&speller->selector)) {
    Access further = access;
    if (!step || step->code != OP_PTR_ADD)
      best = better(speller, best, through(speller, spell_read(speller, base), access));
    else if (add_offset(speller, &further, step->operands[1]))
      best = better(speller, best, spell_from(speller, step->operands[0], further));
  }
  speller->selector.depth--;
  return is_known(best) ? best : through_mark(speller, base, access);
}

static Spelling spell_place(Speller *speller, const Op *access) {
  bool is_store = access->code == OP_STORE;
  const Type *type = (is_store ? access->operands[0] : op_result(access))->type;
  speller->address_depth++;
  Spelling place =
      spell_from(speller, access->operands[is_store], access_of(type, access->data.access.bytes));
  speller->address_depth--;
  return place;
}

static const Op *load_behind(const Value *value) {
  return value_def_if(!value->def && value->slot ? value->slot : value, OP_LOAD);
}

// The descriptor of an assumed-shape array never changes.
static bool reads_fixed_descriptor(const Speller *speller, const Op *load) {
  const Value *base = llvm_without_shift(load->operands[0], &(int64_t){0});
  const Binding *array = llvm_resident(speller->debug, base);
  const DebugNode *type = array ? llvm_type_named(speller->debug, array->variable->type) : NULL;
  return type && array->is_parameter && type->data_location && !type->allocation;
}

static Spelling spell_read(Speller *speller, const Value *value) {
  const Op *load = load_behind(value);
  const Value *reboxed = load ? llvm_reboxed(speller->debug, load) : NULL;
  load = reboxed ? value_def_if(value_without_copies(reboxed), OP_LOAD) : load;
  Spelling place = load ? spell_place(speller, load) : unknown;
  bool is_current =
      is_known(place) && (reads_fixed_descriptor(speller, load) ||
                          (!reboxed && read_lasts(speller, load, value, place.is_in_parameter)));
  return is_current ? place : unknown;
}

// A place that the value was stored to, and that still has it.
static Spelling spell_stored(Speller *speller, const Value *value) {
  enum { MAX_STORES = 4 };
  const OpVec *stores = speller->view ? llvm_stores_of(speller->debug, value) : NULL;
  for (uint32_t i = 0; stores && i < stores->count && i < MAX_STORES; i++) {
    const Op *store = stores->at[i];
    Spelling place = store_lasts(speller->view, store) ? spell_place(speller, store) : unknown;
    place.choice = place.choice ? place.choice : CHOICE_SECOND;
    if (is_known(place) && !place.is_in_parameter)
      return place;
  }
  return unknown;
}

// ---- Values ----

static Spelling spell_value(Speller *speller, const Value *value) {
  Spelling best = unknown;
  if (selector_descend(&speller->selector)) {
    best = spell_held(speller, llvm_holders(speller->debug, value), CHOICE_FIRST, CHOICE_FIRST);
    best = is_known(best) ? best : spell_read(speller, value);
    if (!is_known(best) || best.object.is_vague || best.object.is_stretched) {
      BindingVec holders = holders_of(speller, value);
      Spelling other = spell_held(speller, &holders, CHOICE_SECOND, CHOICE_SECOND);
      other = is_known(other) ? other : spell_stored(speller, value);
      other = is_known(other) ? other : spell_held(speller, &holders, CHOICE_INLINED, CHOICE_LAST);
      best = better(speller, best, other);
    }
  }
  speller->selector.depth--;
  return best;
}

static Speller speller_for(LlvmDebug *debug, const Viewpoint *view) {
  return (Speller){{debug, .spell_index = spell_index}, debug, .view = view};
}

static SourceName source_name(LlvmDebug *debug, Spelling spelling) {
  if (!is_known(spelling))
    return (SourceName){0};
  const DebugNode *type = spelling.object.type;
  return (SourceName){spelling.object.text,
                      type->encoding.length || debug_type_is_pointer(type),
                      str_starts_with(type->encoding, "DW_ATE_signed") ? SIGNED : UNSIGNED,
                      type->kind.length ? llvm_stride_of(debug, type) : 0,
                      spelling.choice != CHOICE_FIRST,
                      spelling.choice == CHOICE_LAST,
                      spelling.object.is_vague,
                      debug_type_is_reference(type)};
}

// Marks are the last resort, so they get a second try to themselves.
static SourceName name_of(LlvmDebug *debug, const Viewpoint *view, const Value *value,
                          const Op *access) {
  Spelling best = unknown;
  for (int marks = 0; debug->body->symbol->debug && marks <= (view && view->mark); marks++) {
    Speller speller = speller_for(debug, view);
    speller.may_mark = marks;
    best = better(&speller, best,
                  value ? spell_value(&speller, value) : spell_place(&speller, access));
    if (is_known(best) && !best.object.is_vague)
      break;
  }
  return source_name(debug, best);
}

bool llvm_debug_has_variables(const LlvmDebug *debug) {
  return debug->body->symbol->debug && debug->body->records.count;
}

SourceName llvm_value_name(LlvmDebug *debug, const Viewpoint *view, const Value *value) {
  value = value_without_copies(value);
  bool is_storage = value_def_if(value, OP_SLOT) || value_def_if(value, OP_GLOBAL);
  const Binding *resident =
      is_storage && debug->body->symbol->debug ? llvm_resident(debug, value) : NULL;
  if (!resident || resident->offset)
    return name_of(debug, view, value, NULL);
  const DebugNode *type = llvm_type_named(debug, resident->variable->type);
  bool is_array = str_is(type->tag, "DW_TAG_array_type");
  return (SourceName){resident->variable->name, true, UNSIGNED,
                      .stride = is_array ? llvm_stride_of(debug, type) : 0};
}

SourceName llvm_place_name(LlvmDebug *debug, const Viewpoint *view, const Op *access) {
  return name_of(debug, view, NULL, access);
}

Str llvm_receiver_name(LlvmDebug *debug, const Viewpoint *view, const Value *address,
                       Str class_name) {
  Speller speller = speller_for(debug, view);
  speller.address_depth++;
  Spelling object = spell_from(&speller, address, (Access){.class_name = class_name});
  return object.object.is_vague || object.choice == CHOICE_LAST ? (Str){0} : object.object.text;
}

StrVec llvm_value_aliases(LlvmDebug *debug, const Value *value) {
  enum { MAX_ALTERNATIVES = 16 };
  StrVec names = {0};
  value = value_without_copies(value);
  bool has_more = debug->body->symbol->debug;
  for (uint32_t alternative = 1; has_more && alternative <= MAX_ALTERNATIVES; alternative++) {
    Speller speller = speller_for(debug, NULL);
    speller.selector.alternative = alternative;
    vec_each (holder, llvm_holders(debug, value))
      if (!holder->shift && !holder->is_copy)
        vec_push(debug->arena, &names, spell_holder(&speller, holder).object.text);
    for (int prefers = 0; prefers < 2; prefers++) {
      speller.prefers_places = prefers;
      vec_push(debug->arena, &names, spell_read(&speller, value).object.text);
    }
    has_more = speller.selector.has_more_alternatives;
  }
  return names;
}

SourceAssignment llvm_value_assignment(LlvmDebug *debug, const Viewpoint *view,
                                       const Value *value) {
  Speller speller = speller_for(debug, NULL);
  const BindingVec *holders = debug->body->symbol->debug ? llvm_holders(debug, value) : NULL;
  for (uint32_t i = 0; holders && i < holders->count; i++) {
    const Binding *holder = &holders->at[i];
    Spelling held = holder->shift ? unknown : spell_holder(&speller, holder);
    if (is_known(held) && holder->choice != CHOICE_LAST)
      return (SourceAssignment){
          held.object.text, holder->position, holder->is_passed,
          view->loop && !holder->store &&
              timeline_holds(llvm_timeline(debug, holder), view->cfg, view->loop, value)};
  }
  return (SourceAssignment){0};
}
