// What the reader and the writer share: the table of syntax, and the text that they keep.
#pragma once

#include "ir/mlir/mlir.h"
#include "ir/values.h"

typedef struct Reader Reader;
typedef struct Writer Writer;
typedef Vec(const Type *) TypeVec;

typedef struct {
  Str name, value; // a unit attribute has no value
} Attribute;
typedef Vec(Attribute) AttributeVec;

typedef struct {
  TypeVec inputs, results;
  StrVec input_attributes, result_attributes; // a dictionary each, or none at all
} Signature;

// What a loop of FIR says of each of its local and reduction variables.
typedef struct Clauses {
  StrVec local_symbols, reduction_symbols, reduction_kinds;
  MixedVec is_by_reference;
} Clauses;

// In the text of a verbatim operation, a NUL and one of these stand for the next of that kind.
typedef enum {
  HOLE_OPERAND = 'o',
  HOLE_EDGE = 'e',
  HOLE_PARAMETER = 'p', // of the next region
  HOLE_REGION = 'r',
  HOLE_LABELED_REGION = 'l', // its label names its parameters, even if the text has done so too
} Hole;

typedef struct OpSyntax {
  AttributeVec attributes; // the discardable ones
  Str location;            // `loc(...)`

  OpCode code;                   // the rest holds only for an operation that still has this code
  bool is_verbatim;              // `text` is its custom form, after the name
  const struct CustomForm *form; // unless that of the table, or the verbatim one, applies
  Str name;                      // of an OTHER, or in the index dialect; the symbol of a module
  Str text; // a verbatim form, an opaque constant, a message, a visibility or a rounding mode
  AttributeVec properties; // those that are not decoded
  Signature *signature;
  IntVec lanes;     // of an opaque constant, if they are known
  MixedVec weights; // of the arms of a branch
  struct Clauses *clauses;
  const struct Unread *unread; // of a function whose body is still text
} OpSyntax;

typedef struct {
  Str name, text;          // the name has its `#` or `!`
  uint32_t index;          // in the order of the input
  size_t position, length; // of the text, or of that of the alias that it names
  const Type *type;        // NULL for an attribute
} Alias;

// Names are many and mostly short, and a short one is its own key.
typedef struct {
  Map short_names;
  StrMap long_names;
} NameMap;

typedef struct MlirFile {
  Arena *arena; // for all of this, which outlives the functions that are read one by one
  Str text;
  size_t expansion; // see `mlir_expand`
  StrMap codes;
  NameMap simple_types;
  StrMap types; // by spelling, and by a key that does not depend on the spelling
  StrMap aliases;
  Vec(Alias *) alias_list;
  Map parameter_locations; // Str *, by the address of the name
  Map locations;           // Str *, by the position of the operation; valid while its function is
  bool has_data_layout;
  bool has_affine;  // no pass brings in the dialect
  StrVec resources; // the `{-# ... #-}` sections
} MlirFile;

// The attributes that are decoded, one bit each. properties.c has a row for each.
typedef enum {
  PROPERTY_OVERFLOW,
  PROPERTY_EXACT,
  PROPERTY_FASTMATH,
  PROPERTY_ROUNDING,
  PROPERTY_PREDICATE,
  PROPERTY_VALUE,
  PROPERTY_POISON,
  PROPERTY_CALLEE,
  PROPERTY_SYMBOL,
  PROPERTY_VISIBILITY,
  PROPERTY_SIGNATURE,
  PROPERTY_INPUT_ATTRIBUTES,
  PROPERTY_RESULT_ATTRIBUTES,
  PROPERTY_MESSAGE,
  PROPERTY_BRANCH_WEIGHTS,
  PROPERTY_REGION_WEIGHTS,
  PROPERTY_CASES,
  PROPERTY_CASE_VALUES,
  PROPERTY_CASE_SEGMENTS,
  PROPERTY_SEGMENTS,
  PROPERTY_UNSIGNED,
  PROPERTY_STATIC_LOWER,
  PROPERTY_STATIC_UPPER,
  PROPERTY_STATIC_STEP,
  PROPERTY_MAP,
  PROPERTY_SET,
  PROPERTY_LOWER_MAP,
  PROPERTY_UPPER_MAP,
  PROPERTY_STEP,
  PROPERTY_LOWER_MAPS,
  PROPERTY_UPPER_MAPS,
  PROPERTY_LOWER_GROUPS,
  PROPERTY_UPPER_GROUPS,
  PROPERTY_STEPS,
  PROPERTY_REDUCTIONS,
  PROPERTY_BASIS,
  PROPERTY_DISJOINT,
  PROPERTY_FINAL_VALUE,
  PROPERTY_UNORDERED,
  PROPERTY_REDUCTION_KINDS,
  PROPERTY_CONCURRENT_KINDS,
  PROPERTY_REDUCTION_SYMBOLS,
  PROPERTY_LOCAL_SYMBOLS,
  PROPERTY_BY_REFERENCE,
} Property;

typedef uint64_t PropertySet;
#define HAS(property) ((PropertySet)1 << PROPERTY_##property)

// The text of an operation after its name.
typedef struct CustomForm {
  void (*read)(Reader *r, Op *op);
  void (*write)(Writer *w, const Op *op); // NULL if the text is kept verbatim
  void (*finish)(Reader *r, Op *op);      // runs after either form is read; may be NULL
} CustomForm;

typedef struct {
  const CustomForm *form;
  PropertySet decoded;
  const char *kept; // the names of its other inherent attributes, with spaces between; or NULL
} SyntaxRow;

extern const SyntaxRow mlir_syntax[OP_CODE_COUNT];

extern const CustomForm mlir_constant_form, mlir_poison_form, mlir_unary_form, mlir_binary_form,
    mlir_carry_form, mlir_product_form, mlir_compare_form, mlir_select_form, mlir_cast_form,
    mlir_module_form, mlir_function_form, mlir_call_form, mlir_return_form, mlir_jump_form,
    mlir_branch_form, mlir_switch_form, mlir_assert_form, mlir_for_form, mlir_if_form,
    mlir_while_form, mlir_condition_form, mlir_index_switch_form, mlir_one_region_form,
    mlir_parallel_form, mlir_reduce_form, mlir_forall_form, mlir_apply_form, mlir_affine_for_form,
    mlir_affine_parallel_form, mlir_affine_if_form, mlir_linearize_form, mlir_delinearize_form,
    mlir_alloc_form, mlir_one_operand_form, mlir_access_form, mlir_dim_form, mlir_do_loop_form,
    mlir_iterate_form, mlir_fir_result_form, mlir_convert_form, mlir_fir_access_form,
    mlir_alloca_form, mlir_declare_form, mlir_concurrent_loop_form, mlir_verbatim_form,
    mlir_conversion_form, mlir_address_form, mlir_indirect_call_form, mlir_index_dialect_form;

MlirFile *mlir_file(Ir *ir);
// A module that holds all of a function of the lazily loaded `ir->outer`, and nothing else.
Op *mlir_read_unread(Ir *ir, const Op *function);
// The part of an operation's syntax that is about its own kind; an empty one if there is none.
const OpSyntax *mlir_own_syntax(const Op *op);
const Clauses *mlir_clauses(const Op *op);
// Fills `codes` with the row of each operation, by every name that it has had.
void mlir_index_names(Arena *arena, StrMap *codes);
// That of an operation without a row; NULL if its text is to be kept verbatim.
const CustomForm *mlir_form_named(Str name);
// Whether `op` was read as an operation of the index dialect, and can still be written as one.
bool mlir_is_of_index_dialect(const Op *op);
// Whether an operation without a row is known to have no effects.
bool mlir_is_pure(Str name);
// Whether `word` is one of `words`, which have spaces between them and may be NULL.
bool mlir_is_among(Str word, const char *words);

// The operations of gpu that tell a thread where it is, and how many others there are.
#define GPU_IDS "thread_id block_id global_id cluster_id cluster_block_id lane_id subgroup_id"
#define GPU_SIZES "block_dim grid_dim cluster_dim cluster_dim_blocks num_subgroups subgroup_size"

// These four look into an operation that has no row, in either form.

// Where `word` first occurs in the verbatim text from `from` on, or NULL.
const char *mlir_find_in_text(const Op *op, const char *from, const char *word);
// How many holes of this kind the verbatim text has ahead of `end`.
uint32_t mlir_count_holes(const Op *op, Hole kind, const char *end);
// The text from the value of the attribute `name` on; empty if there is none.
Str mlir_attribute_text(const Op *op, const char *name);
// Element `index` of the attribute `name`, which is an array or one number; -1 if there is none.
int64_t mlir_attribute_number(const Op *op, const char *name, uint32_t index);

// The sizes of the groups of operands that the generic form states.
MixedVec mlir_segments(Arena *arena, const Op *op);
