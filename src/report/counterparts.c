#include "report/counterparts.h"

#include "base/map.h"
#include "sums/growth.h"

#include <ctype.h>

// ---- Functions ----

// What two functions of one name must share to be paired, from the surest sign to none. Only static
// functions need any.
typedef enum {
  BY_BEING_UNIQUE,
  BY_RENAMED_INPUT_AND_ORDER,
  BY_INPUT,
  BY_RENAMED_INPUT,
  BY_BASE_NAME,
  BY_ORDER,
  BY_NOTHING
} Clue;

typedef struct {
  Vec(const StoredCost *) before;
  uint32_t taken, wanted;
} Namesakes;

typedef struct {
  Arena *arena;
  const Baseline *baseline;
  const StoredCost *now;
  uint32_t count;
  const StoredCost **found;
  bool *is_taken;       // by the index in the baseline
  StrMap former_inputs; // by the name of an input: a function of the baseline that it has now
} Pairing;

static Namesakes *namesakes(const Pairing *p, StrMap *all, const StoredCost *cost, Clue clue,
                            bool is_now) {
  const char *slash = strrchr(cost->input.at, '/');
  const StoredCost *former = is_now ? strmap_get(&p->former_inputs, cost->input) : NULL;
  Text key = {.arena = p->arena};
  text_add(&key, cost->name);
  text_char(&key, '\0');
  if (clue == BY_INPUT)
    text_add(&key, cost->input);
  else if (clue == BY_RENAMED_INPUT || clue == BY_RENAMED_INPUT_AND_ORDER)
    text_add(&key, (former ? former : cost)->input);
  else if (clue == BY_BASE_NAME)
    text_put(&key, slash ? slash + 1 : cost->input.at);
  if (clue == BY_ORDER || clue == BY_RENAMED_INPUT_AND_ORDER)
    text_format(&key, ":%.*s", STR_ARG(cost->order));
  void **slot = strmap_slot(p->arena, all, text_str(&key));
  return *slot = *slot ? *slot : arena_new(p->arena, Namesakes);
}

static void pair_by(Pairing *p, Clue clue) {
  StrMap all = {0};
  const StoredCost *first = p->baseline->costs.at;
  vec_each (before, &p->baseline->costs) {
    if (p->is_taken[before - first])
      continue;
    Namesakes *group = namesakes(p, &all, before, clue, false);
    vec_push(p->arena, &group->before, before);
  }
  for (uint32_t i = 0; i < p->count && clue == BY_BEING_UNIQUE; i++)
    namesakes(p, &all, &p->now[i], clue, true)->wanted++;
  for (uint32_t i = 0; i < p->count; i++) {
    Namesakes *group = p->found[i] ? NULL : namesakes(p, &all, &p->now[i], clue, true);
    if (!group || group->taken == group->before.count ||
        (clue == BY_BEING_UNIQUE && group->wanted + group->before.count > 2))
      continue;
    p->found[i] = group->before.at[group->taken++];
    p->is_taken[p->found[i] - first] = true;
    if (clue == BY_BEING_UNIQUE)
      *strmap_slot(p->arena, &p->former_inputs, p->now[i].input) = (void *)p->found[i];
  }
}

const StoredCost **counterparts_find(Arena *arena, const Baseline *baseline, const StoredCost *now,
                                     uint32_t count) {
  Pairing p = {arena,
               baseline,
               now,
               count,
               arena_array(arena, const StoredCost *, count),
               .is_taken = arena_array(arena, bool, baseline->costs.count)};
  for (Clue clue = 0; clue <= BY_NOTHING; clue++)
    pair_by(&p, clue);
  return p.found;
}

// ---- Names in orders ----

static bool is_in_name(char c) {
  return isalnum((unsigned char)c) || c == '_' || c == '%' || c == '$' || c & 0x80;
}

typedef struct {
  Str text;
  enum { WORD_OTHER, WORD_VARIABLE, WORD_FIELD } kind;
} Word;

// A name before `(` is that of a function, such as `log` or `strlen`.
static Word word_at(Str order, size_t start) {
  const char *at = order.at + start;
  size_t length = 1;
  while (is_in_name(*at) && is_in_name(at[length]))
    length++;
  bool is_name = is_in_name(*at) && !isdigit((unsigned char)*at) && at[length] != '(';
  bool is_field = start && (at[-1] == '.' || at[-1] == '>');
  return (Word){{at, length}, !is_name ? WORD_OTHER : is_field ? WORD_FIELD : WORD_VARIABLE};
}

typedef struct {
  StrVec list;
  StrMap index;
} Names;

static void add_name(Arena *arena, Names *names, Str name) {
  void **slot = strmap_slot(arena, &names->index, name);
  if (!*slot)
    vec_push(arena, &names->list, name);
  *slot = names;
}

// The parameters, the other variables, and the fields, each in order.
enum { OF_PARAMETERS, OF_GLOBALS, OF_FIELDS, NAME_SPACES };

static void find_names(Arena *arena, const StoredCost *cost, Names *spaces) {
  vec_each (parameter, &cost->parameters)
    add_name(arena, &spaces[OF_PARAMETERS], *parameter);
  for (size_t i = 0; i < cost->order.length;) {
    Word word = word_at(cost->order, i);
    if (word.kind == WORD_FIELD)
      add_name(arena, &spaces[OF_FIELDS], word.text);
    else if (word.kind == WORD_VARIABLE && !strmap_get(&spaces[OF_PARAMETERS].index, word.text))
      add_name(arena, &spaces[OF_GLOBALS], word.text);
    i += word.text.length;
  }
}

static Names names_missing(Arena *arena, const Names *names, const Names *from) {
  Names missing = {0};
  vec_each (name, &names->list)
    if (!strmap_get(&from->index, *name))
      add_name(arena, &missing, *name);
  return missing;
}

// The names that are gone became those that have appeared, in turn.
static void add_renamings(Arena *arena, StrMap *renamed, const Names *before, const Names *now) {
  StrVec gone = names_missing(arena, before, now).list;
  StrVec appeared = names_missing(arena, now, before).list;
  for (uint32_t i = 0; i < gone.count && i < appeared.count; i++)
    *strmap_slot(arena, renamed, gone.at[i]) = &appeared.at[i];
}

static Str in_new_names(Arena *arena, const StoredCost *before, const StoredCost *now) {
  Names old[NAME_SPACES] = {0}, new[NAME_SPACES] = {0};
  find_names(arena, before, old);
  find_names(arena, now, new);
  StrMap variables = {0}, fields = {0};
  for (int space = 0; space < NAME_SPACES; space++)
    add_renamings(arena, space == OF_FIELDS ? &fields : &variables, &old[space], &new[space]);
  Text text = {.arena = arena};
  for (size_t i = 0; i < before->order.length;) {
    Word word = word_at(before->order, i);
    const Str *renamed =
        word.kind == WORD_OTHER
            ? NULL
            : strmap_get(word.kind == WORD_FIELD ? &fields : &variables, word.text);
    text_add(&text, renamed ? *renamed : word.text);
    i += word.text.length;
  }
  return text_str(&text);
}

// ---- Orders ----

// The length of the name that `at` begins with. A name is any text, such as `(*v)->n`, `*p` or
// `(end - begin)`, up to an operator or a bracket that closes outside it.
static size_t name_length(const char *at) {
  size_t length = strspn(at, "*");
  for (uint32_t depth = 0; at[length] && (depth || !strchr("*/^ ,)", at[length])); length++)
    depth += strchr("([", at[length]) ? 1 : depth && strchr(")]", at[length]) ? -1 : 0;
  return length;
}

// The length of the number or the function's name that an operand begins with; else 0.
static size_t syntax_length(const char *at) {
  static const char *const functions[] = {"log(", "sqrt(", "min("};
  for (size_t i = 0; i < countof(functions); i++)
    if (!strncmp(at, functions[i], strlen(functions[i])))
      return strlen(functions[i]);
  return strspn(at, "0123456789");
}

// Each name is spelled in hexadecimal, so that the parser takes it whole.
static Order order_from(Arena *arena, Str order) {
  Text text = {.arena = arena};
  bool wants_operand = true;
  for (const char *at = order.at; *at;) {
    size_t syntax = wants_operand && *at != ' ' ? syntax_length(at) : 1;
    size_t length = syntax ? syntax : name_length(at);
    if (!length)
      fail(arena->failure, FAILURE_INPUT, NO_POSITION, "an order lacks an operand");
    text_add(&text, syntax ? (Str){at, length} : STR("x"));
    for (size_t i = 0; !syntax && i < length; i++)
      text_format(&text, "%02x", (unsigned char)at[i]);
    at += length;
    wants_operand = at[-1] == ' ' ? wants_operand : syntax && strchr("*/^+,(", at[-1]);
  }
  return growth_parse(arena, text_str(&text));
}

static OrderChange compare_texts(Arena *arena, Str before, Str now) {
  Order old = order_from(arena, before), new = order_from(arena, now);
  return !order_at_most(arena, new, old)  ? ORDER_GREW
         : order_at_most(arena, old, new) ? ORDER_SAME
                                          : ORDER_FELL;
}

// An order that cannot be read proves nothing.
static OrderChange try_to_compare(Arena *arena, Str before, Str now) {
  if (setjmp(arena->failure->resume))
    return ORDER_GREW;
  return compare_texts(arena, before, now);
}

OrderChange counterparts_compare(Arena *arena, const StoredCost *before, const StoredCost *now) {
  Str old = in_new_names(arena, before, now);
  if (str_equal(old, now->order))
    return ORDER_SAME;
  if (str_is(now->order, "1"))
    return ORDER_FELL;
  Failure failure = {0};
  Arena own = {.failure = &failure};
  OrderChange change = try_to_compare(&own, old, now->order);
  arena_free(&own);
  if (failure.kind == FAILURE_MEMORY)
    fail(arena->failure, FAILURE_MEMORY, NO_POSITION, "%s", failure.message);
  return change;
}
