// The state of the reader, and the pieces that the forms of operations are read with.
#pragma once

#include "ir/mlir/syntax.h"

typedef struct {
  Value *value;
  size_t position;
} Use;

// Lists that an operation states, and that are checked or joined once all of it has been read.
typedef struct {
  MixedVec segments, case_segments;
  MixedVec bounds[3]; // of an scf.forall
} OpStateLists;

// What is known of an operation while it is being read.
typedef struct {
  Op *op;
  uint32_t first_use; // of its operands in `Reader.uses`
  uint32_t named_results;
  uint32_t first_block;    // the id of the first block that is made for it
  bool has_old_properties; // generic, with its inherent attributes among the others
  size_t last_colon;       // outside of brackets, in a verbatim form
  PropertySet seen;
  OpStateLists *lists;
} OpState;

// `%name` or `%name:2` ahead of an operation.
typedef struct {
  Str name;
  uint32_t count;
} ResultGroup;

struct Reader {
  Ir *ir;
  Arena *arena;
  MlirFile *file;
  Str text;
  size_t at;  // where the next token starts
  size_t end; // where the last one ended
  uint32_t depth;
  size_t expansion; // see `mlir_expand`
  bool is_lazy;

  OpState *state;
  Vec(Use) uses;
  Vec(ResultGroup) result_groups;
  NameMap bindings;    // see scopes.c
  struct Scope *scope; // likewise
  Vec(struct Shadow) shadows;
  Vec(struct Forward *) forwards;
  OpVec pure_verbatim;
  Vec(struct WaitingCall) waiting_calls;
};

// Of the current operation; each is made when it is first asked for.
OpSyntax *mlir_op_syntax(Reader *r);
OpStateLists *mlir_lists(Reader *r);

// ---- Tokens: scan.c ----

#define mlir_refuse(r, position, ...)                                                              \
  fail((r)->arena->failure, FAILURE_INPUT, position, __VA_ARGS__)
// Ends the refusal of a verbatim text that could be read in two ways.
#define TRY_GENERIC "; write the input with --mlir-print-op-generic"
_Noreturn void mlir_expected(Reader *r, const char *what);

// `text` has a NUL after it.
Reader mlir_reader(Ir *ir, Str text, size_t start);
// Bracket one level of nesting.
void mlir_enter(Reader *r);
static inline void mlir_leave(Reader *r) {
  r->depth--;
}

// Accounts for work that the length of the text does not pay for, such as reading an alias again.
// Its limit keeps time and memory linear.
void mlir_expand(Reader *r, size_t amount);

// NUL past the end.
static inline char mlir_char(const Reader *r, size_t position) {
  return position < r->text.length ? r->text.at[position] : '\0';
}

static inline char mlir_peek(const Reader *r) {
  return r->text.at[r->at];
}

static inline bool mlir_is_digit(char c) {
  return c >= '0' && c <= '9';
}

enum { CHAR_LETTER = 1 << 0, CHAR_OF_WORD = 1 << 1, CHAR_OF_NAME = 1 << 2, CHAR_BLANK = 1 << 3 };
extern const uint8_t mlir_char_classes[256];

static inline bool mlir_is_letter(char c) {
  return mlir_char_classes[(uint8_t)c] & CHAR_LETTER;
}

static inline bool mlir_is_word_char(char c) {
  return mlir_char_classes[(uint8_t)c] & CHAR_OF_WORD;
}

static inline size_t mlir_position(const Reader *r, Str token) {
  return (size_t)(token.at - r->text.at);
}

size_t mlir_after_blanks(const Reader *r, size_t position);
size_t mlir_after_word(const Reader *r, size_t position);
// After a name with its sigil: `%x-1`, `^bb0`, `#map`.
size_t mlir_after_name(const Reader *r, size_t position);
size_t mlir_after_string(Reader *r, size_t position);
// After the bracket that closes the one at `position`.
size_t mlir_after_group(Reader *r, size_t position);

// Ends the current token at `end`, and returns it.
static inline Str mlir_take(Reader *r, size_t end) {
  Str token = {r->text.at + r->at, end - r->at};
  r->end = end;
  r->at = end + (r->text.at[end] == ' ');
  if (r->text.at[r->at] <= ' ' || r->text.at[r->at] == '/')
    r->at = mlir_after_blanks(r, r->at);
  return token;
}

// So that the comparison with a literal token is made at compile time.
#define ALWAYS_INLINE static inline __attribute__((always_inline))

// Whether this punctuation, or this whole word, comes next.
ALWAYS_INLINE bool mlir_sees(const Reader *r, const char *token) {
  size_t length = strlen(token);
  return mlir_peek(r) == token[0] && r->text.length - r->at >= length &&
         !memcmp(r->text.at + r->at, token, length) &&
         !(mlir_is_word_char(token[length - 1]) && mlir_is_word_char(mlir_char(r, r->at + length)));
}

ALWAYS_INLINE bool mlir_accept(Reader *r, const char *token) {
  if (!mlir_sees(r, token))
    return false;
  mlir_take(r, r->at + strlen(token));
  return true;
}

_Noreturn void mlir_expected_token(Reader *r, const char *token);

ALWAYS_INLINE void mlir_expect(Reader *r, const char *token) {
  if (!mlir_accept(r, token))
    mlir_expected_token(r, token);
}

void **mlir_name_slot(Reader *r, NameMap *map, Str name);
// For `while (mlir_list_continues(r, "()", i++))`: reads the brackets and commas of a list.
bool mlir_list_continues(Reader *r, const char brackets[2], uint32_t items_read);
#define mlir_each_item(r, brackets)                                                                \
  for (uint32_t items_read = 0; mlir_list_continues(r, brackets, items_read); items_read++)

Str mlir_read_word(Reader *r, const char *what);
// The index in `words`, which ends in NULL, of the next word. It may be quoted.
uint32_t mlir_read_choice(Reader *r, const char *const *words, const char *what);
// These two leave out the quotes and the `@`.
Str mlir_read_string(Reader *r);
Str mlir_read_symbol(Reader *r);
// The text of an integer or a float, without its sign.
Str mlir_read_numeral(Reader *r);
Int mlir_read_integer(Reader *r);
int64_t mlir_read_int64(Reader *r);
// `[1, 2]` or `(1, 2)`.
MixedVec mlir_read_numbers(Reader *r, const char brackets[2]);
// The text from `start` to the end of the last token, on one line and without comments.
Str mlir_text_since(Reader *r, size_t start);

// ---- Types: types.c ----

const Type *mlir_read_type(Reader *r);
// `: type`
const Type *mlir_read_colon_type(Reader *r);
// `type, type`
TypeVec mlir_read_types(Reader *r);
// One type, or any number in parentheses.
TypeVec mlir_read_result_types(Reader *r);
Signature mlir_read_signature(Reader *r);
// A type of its own, for a value whose type only a verbatim operation knows.
const Type *mlir_unknown_type(Reader *r);

// ---- Attributes: attributes.c, constants.c, properties.c ----

Str mlir_read_attribute(Reader *r);
void mlir_read_alias_definition(Reader *r);
// If an alias comes next, goes to its text. Returns what `mlir_leave_alias` needs.
size_t mlir_enter_alias(Reader *r);
void mlir_leave_alias(Reader *r, size_t resume);
// Each reads a dictionary of the current operation, if one comes next: `{}`, `attributes {}`,
// `<{}>`.
void mlir_read_attributes(Reader *r);
void mlir_read_keyword_attributes(Reader *r);
void mlir_read_properties(Reader *r);
// `loc(...)`, or nothing.
Str mlir_read_location(Reader *r);
// `array<i32: 1, 2>`, `[1, 2]`, or the same as a `dense<>`.
IntVec mlir_read_integer_array(Reader *r);

// Reads the value of an arith.constant, and gives it its result.
void mlir_read_constant(Reader *r, Op *op);
// The bits of a number of this type.
Int mlir_fit_integer(Reader *r, size_t position, Int number, uint32_t width);

// Reads the value of this attribute, if it is one that the current operation decodes.
bool mlir_decode_property(Reader *r, Str name, bool has_value);
// Checks that a generic operation had the attributes that it needs.
void mlir_require_properties(Reader *r, const Op *op);
// The flags that follow the operands of an arith operation, such as `overflow<nsw>`.
void mlir_read_flags(Reader *r, Op *op);
void mlir_read_index_predicate(Reader *r, Op *op);
AffineMap mlir_read_map(Reader *r);
AffineMap mlir_read_set(Reader *r);

// ---- Values and blocks: scopes.c ----

// Names are slices of the text, and so have positions.

typedef struct {
  Str name, location;
  const Type *type;
} Parameter;
typedef Vec(Parameter) ParameterVec;

typedef struct Scope {
  struct Scope *outer;
  Region *region;
  uint32_t isolation; // how many isolated regions it is in
  uint32_t first_shadow, first_forward;
  StrMap blocks;
  BlockVec named_blocks;
  StrMap *functions; // of the module around it; NULL within an OTHER, which may have its own
} Scope;

void mlir_open_scope(Reader *r, Scope *scope, Region *region);
void mlir_close_scope(Reader *r);
// Gives a name to `count` values. It may put other objects for them into `values`.
void mlir_define(Reader *r, Str name, Value **values, uint32_t count);
// The value that `%name` or `%name#1` stands for, now or when it is defined.
Value *mlir_lookup(Reader *r, Str spelling);
bool mlir_is_visible(Reader *r, Str spelling);
// Notes that `name` was taken for a parameter of the current operation because it was undefined.
void mlir_note_guess(Reader *r, Str name);
// Requires a value to have this type, or gives it the type if it has none yet.
void mlir_settle(Reader *r, Use use, const Type *type);
void mlir_retype(Value *value, const Type *type);
Block *mlir_read_block_name(Reader *r);

// ---- Operands and regions: operands.c, reader.c ----

Str mlir_read_value_name(Reader *r);
// With its `#1`.
Str mlir_read_value_spelling(Reader *r);
// Operands are numbered within the current operation. `type` may be NULL, to be given later.
uint32_t mlir_operand_count(const Reader *r);
void mlir_add_operand(Reader *r, Str spelling, const Type *type);
void mlir_read_operand(Reader *r, const Type *type);
// Any number, with commas between. The second has brackets around them, and returns how many.
void mlir_read_operands(Reader *r, const Type *type);
uint32_t mlir_read_operand_list(Reader *r, const char brackets[2], const Type *type);
void mlir_type_operand(Reader *r, uint32_t index, const Type *type);
// The operands from `first` on: all get one type, or each its own.
void mlir_type_operands(Reader *r, uint32_t first, const Type *type);
void mlir_match_operands(Reader *r, uint32_t first, const Type *const *types, uint32_t count);
// `%a, %b : i32, f32`, or nothing.
void mlir_read_typed_operands(Reader *r);
// `: (inputs) -> results`, for all the operands.
void mlir_read_operation_type(Reader *r, Op *op);
// `(%a, 4)`: numbers, and DYNAMIC for each operand.
MixedVec mlir_read_mixed(Reader *r);
// `^bb1(%a : i32)`
void mlir_read_edge(Reader *r, Op *op);
void mlir_add_results(Reader *r, Op *op, TypeVec types);
// `-> types`, or nothing.
TypeVec mlir_read_arrow_types(Reader *r);

// A name to be bound in a region.
void mlir_read_parameter(Reader *r, ParameterVec *parameters, const Type *type);
// `(%i, %j)`, all of type index.
ParameterVec mlir_read_indices(Reader *r);
// `(%a = %x, %b = %y)`: a parameter and an operand each. Returns how many.
uint32_t mlir_read_assignments(Reader *r, ParameterVec *parameters);
// Gives the last `count` parameters and operands the last of these types.
void mlir_type_assignments(Reader *r, ParameterVec *parameters, uint32_t count, TypeVec types);

void mlir_read_operation(Reader *r, Block *block);
Op *mlir_read_file(Reader *r);
// Closes the scope of `module`, and makes the checks that have waited for its end.
void mlir_finish_reading(Reader *r, Op *module);
// layout.c. The width of an index in `module`; `outer_width` unless a data layout in it says
// otherwise. Fails if its parts differ in that.
enum { DEFAULT_INDEX_WIDTH = 64 };
uint32_t mlir_index_width(Reader *r, const Op *module, uint32_t outer_width);
// lazy.c. False if the body that comes next is to be read now.
bool mlir_skip_body(Reader *r, Op *function);

// `parameters`, unless it is NULL or empty, are those of its first block.
Region *mlir_read_region(Reader *r, Op *op, const ParameterVec *parameters);
Block *mlir_add_block(Reader *r, Region *region);
// The same, ending in a new `terminator` if the text has none.
void mlir_read_body(Reader *r, Op *op, const ParameterVec *parameters, OpCode terminator);

// What scf.if, affine.if and fir.if have after their condition, and scf.parallel and
// fir.do_concurrent.loop ahead of their clauses.
void mlir_read_arms(Reader *r, Op *op, OpCode terminator);
ParameterVec mlir_read_ranges(Reader *r);
// `%i = %lower to %upper step %step`, of a type that may be NULL.
ParameterVec mlir_read_range(Reader *r, const Type *type);
// `iter_args(%a = %x) -> types`, either part being optional. The last types are those of the
// values.
void mlir_read_carried_values(Reader *r, Op *op, const char *keyword, ParameterVec *parameters);
// `{attributes} : type` of a load or a store.
void mlir_read_accessed_type(Reader *r, Op *op, bool is_store);
// Reduces the cases of a switch to the width of its selector.
void mlir_fit_cases(Reader *r, Op *op);
// `weights([1, 2])`, or nothing.
void mlir_read_weights(Reader *r);

// ---- Verbatim operations: verbatim.c; symbols: symbols.c ----

// Gives pure verbatim operations with the same text the same result types.
void mlir_share_types(Reader *r);
// ranges.c. Gives the results and parameters of an operation that has just been read their ranges.
void mlir_note_ranges(Reader *r, Op *op);
// Each checks an operation that has just been read. A call may have to wait for the last.
void mlir_check_function(Reader *r, Op *function);
void mlir_check_call(Reader *r, Op *call);
void mlir_check_waiting_calls(Reader *r);
