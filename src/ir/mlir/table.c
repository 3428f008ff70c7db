// The syntax of each operation, and what is known of those that are only kept verbatim.
#include "ir/mlir/syntax.h"

#define INTEGER(...)                                                                               \
  { .form = &mlir_binary_form, .decoded = __VA_ARGS__ }
#define FLOAT                                                                                      \
  { .form = &mlir_binary_form, .decoded = HAS(FASTMATH) }
#define CAST(...)                                                                                  \
  { .form = &mlir_cast_form, .decoded = __VA_ARGS__ }
#define ROW(custom, ...)                                                                           \
  { .form = &mlir_##custom##_form, .decoded = __VA_ARGS__ }

const SyntaxRow mlir_syntax[OP_CODE_COUNT] = {
    [OP_OTHER] = ROW(verbatim, 0),
    [OP_CONST] = ROW(constant, HAS(VALUE)),
    [OP_POISON] = ROW(poison, HAS(POISON)),

    [OP_ADD] = INTEGER(HAS(OVERFLOW)),
    [OP_SUB] = INTEGER(HAS(OVERFLOW)),
    [OP_MUL] = INTEGER(HAS(OVERFLOW)),
    [OP_UDIV] = INTEGER(HAS(EXACT)),
    [OP_SDIV] = INTEGER(HAS(EXACT)),
    [OP_UREM] = INTEGER(0),
    [OP_SREM] = INTEGER(0),
    [OP_CEIL_UDIV] = INTEGER(0),
    [OP_CEIL_SDIV] = INTEGER(0),
    [OP_FLOOR_SDIV] = INTEGER(0),
    [OP_AND] = INTEGER(0),
    [OP_OR] = INTEGER(0),
    [OP_XOR] = INTEGER(0),
    [OP_SHL] = INTEGER(HAS(OVERFLOW)),
    [OP_LSHR] = INTEGER(HAS(EXACT)),
    [OP_ASHR] = INTEGER(HAS(EXACT)),
    [OP_UMIN] = INTEGER(0),
    [OP_UMAX] = INTEGER(0),
    [OP_SMIN] = INTEGER(0),
    [OP_SMAX] = INTEGER(0),
    [OP_UADD_EXTENDED] = ROW(carry, 0),
    [OP_UMUL_EXTENDED] = ROW(product, 0),
    [OP_SMUL_EXTENDED] = ROW(product, 0),
    [OP_ICMP] = ROW(compare, HAS(PREDICATE)),
    [OP_SELECT] = ROW(select, 0),
    [OP_TRUNC] = CAST(HAS(OVERFLOW)),
    [OP_ZEXT] = CAST(0),
    [OP_SEXT] = CAST(0),
    [OP_INDEX_CAST] = CAST(0),
    [OP_INDEX_CAST_UNSIGNED] = CAST(0),
    [OP_BITCAST] = CAST(0),

    [OP_FADD] = FLOAT,
    [OP_FSUB] = FLOAT,
    [OP_FMUL] = FLOAT,
    [OP_FDIV] = FLOAT,
    [OP_FREM] = FLOAT,
    [OP_FMINIMUM] = FLOAT,
    [OP_FMAXIMUM] = FLOAT,
    [OP_FMINNUM] = FLOAT,
    [OP_FMAXNUM] = FLOAT,
    [OP_FNEG] = ROW(unary, HAS(FASTMATH)),
    [OP_FCMP] = ROW(compare, HAS(FASTMATH) | HAS(PREDICATE)),
    [OP_FEXT] = CAST(HAS(FASTMATH)),
    [OP_FTRUNC] = CAST(HAS(FASTMATH) | HAS(ROUNDING)),
    [OP_SITOFP] = CAST(0),
    [OP_UITOFP] = CAST(0),
    [OP_FPTOSI] = CAST(0),
    [OP_FPTOUI] = CAST(0),

    [OP_MODULE] = ROW(module, HAS(SYMBOL), "sym_visibility"),
    [OP_FUNC] = ROW(function,
                    HAS(SYMBOL) | HAS(VISIBILITY) | HAS(SIGNATURE) | HAS(INPUT_ATTRIBUTES) |
                        HAS(RESULT_ATTRIBUTES),
                    "no_inline"),
    [OP_CALL] = ROW(call, HAS(CALLEE), "no_inline arg_attrs res_attrs"),
    [OP_RETURN] = ROW(return, 0),
    [OP_JUMP] = ROW(jump, 0),
    [OP_BRANCH] = ROW(branch, HAS(SEGMENTS) | HAS(BRANCH_WEIGHTS)),
    [OP_SWITCH] = ROW(switch, HAS(SEGMENTS) | HAS(CASE_VALUES) | HAS(CASE_SEGMENTS)),
    [OP_ASSERT] = ROW(assert, HAS(MESSAGE)),

    [OP_FOR] = ROW(for, HAS(UNSIGNED)),
    [OP_IF] = ROW(if, 0),
    [OP_WHILE] = ROW(while, 0),
    [OP_CONDITION] = ROW(condition, 0),
    [OP_YIELD] = ROW(return, 0),
    [OP_INDEX_SWITCH] = ROW(index_switch, HAS(CASES)),
    [OP_EXECUTE_REGION] = ROW(one_region, 0, "no_inline"),
    [OP_PARALLEL] = ROW(parallel, HAS(SEGMENTS)),
    [OP_REDUCE] = ROW(reduce, 0),
    [OP_REDUCE_RETURN] = ROW(one_operand, 0),
    [OP_FORALL] =
        ROW(forall, HAS(SEGMENTS) | HAS(STATIC_LOWER) | HAS(STATIC_UPPER) | HAS(STATIC_STEP),
            "mapping"),
    [OP_IN_PARALLEL] = ROW(one_region, 0),

    [OP_AFFINE_APPLY] = ROW(apply, HAS(MAP)),
    [OP_AFFINE_MIN] = ROW(apply, HAS(MAP)),
    [OP_AFFINE_MAX] = ROW(apply, HAS(MAP)),
    [OP_AFFINE_FOR] = ROW(affine_for, HAS(SEGMENTS) | HAS(LOWER_MAP) | HAS(UPPER_MAP) | HAS(STEP)),
    [OP_AFFINE_IF] = ROW(affine_if, HAS(SET)),
    [OP_AFFINE_PARALLEL] =
        ROW(affine_parallel, HAS(LOWER_MAPS) | HAS(UPPER_MAPS) | HAS(LOWER_GROUPS) |
                                 HAS(UPPER_GROUPS) | HAS(STEPS) | HAS(REDUCTIONS)),
    [OP_AFFINE_YIELD] = ROW(return, 0),
    [OP_AFFINE_LOAD] = ROW(access, HAS(MAP)),
    [OP_AFFINE_STORE] = ROW(access, HAS(MAP)),
    [OP_AFFINE_LINEARIZE] = ROW(linearize, HAS(SEGMENTS) | HAS(BASIS) | HAS(DISJOINT)),
    [OP_AFFINE_DELINEARIZE] = ROW(delinearize, HAS(BASIS)),

    [OP_MEMREF_ALLOC] = ROW(alloc, HAS(SEGMENTS), "alignment"),
    [OP_MEMREF_ALLOCA] = ROW(alloc, HAS(SEGMENTS), "alignment"),
    [OP_MEMREF_DEALLOC] = ROW(one_operand, 0),
    [OP_MEMREF_LOAD] = ROW(access, 0, "nontemporal alignment"),
    [OP_MEMREF_STORE] = ROW(access, 0, "nontemporal alignment"),
    [OP_MEMREF_DIM] = ROW(dim, 0),
    [OP_TENSOR_DIM] = ROW(dim, 0),

    [OP_FIR_CONVERT] = ROW(convert, 0),
    [OP_FIR_DO_LOOP] =
        ROW(do_loop, HAS(SEGMENTS) | HAS(FINAL_VALUE) | HAS(UNORDERED) | HAS(REDUCTION_KINDS),
            "loopAnnotation"),
    [OP_FIR_ITERATE_WHILE] = ROW(iterate, HAS(FINAL_VALUE)),
    [OP_FIR_IF] = ROW(if, HAS(REGION_WEIGHTS)),
    [OP_FIR_RESULT] = ROW(fir_result, 0),
    [OP_FIR_DO_CONCURRENT] = ROW(one_region, 0),
    [OP_FIR_DO_CONCURRENT_LOOP] = ROW(concurrent_loop, HAS(SEGMENTS) | HAS(CONCURRENT_KINDS) | HAS(REDUCTION_SYMBOLS) | HAS(LOCAL_SYMBOLS) | HAS(BY_REFERENCE), "loopAnnotation"),
    [OP_FIR_ALLOCA] = ROW(alloca, 0, "operandSegmentSizes in_type uniq_name bindc_name pinned"),
    [OP_FIR_DECLARE] = ROW(declare, 0),
    [OP_FIR_LOAD] = ROW(fir_access, 0, "tbaa nontemporal accessGroups"),
    [OP_FIR_STORE] = ROW(fir_access, 0, "tbaa nontemporal accessGroups"),
};

// Names without their dialect, those of older versions, and those that the index dialect has for
// the operations of arith.
static const struct {
  const char *name;
  OpCode code;
} other_names[] = {
    // clang-format off
    {"module", OP_MODULE}, {"return", OP_RETURN}, {"call", OP_CALL}, {"arith.minf", OP_FMINIMUM},
    {"arith.maxf", OP_FMAXIMUM}, {"arith.addui_carry", OP_UADD_EXTENDED},
    {"scf.foreach_thread", OP_FORALL}, {"scf.foreach_thread.perform_concurrently", OP_IN_PARALLEL},
    {"index.constant", OP_CONST}, {"index.bool.constant", OP_CONST}, {"index.add", OP_ADD},
    {"index.sub", OP_SUB}, {"index.mul", OP_MUL}, {"index.divs", OP_SDIV}, {"index.divu", OP_UDIV},
    {"index.rems", OP_SREM}, {"index.remu", OP_UREM}, {"index.ceildivs", OP_CEIL_SDIV},
    {"index.ceildivu", OP_CEIL_UDIV}, {"index.floordivs", OP_FLOOR_SDIV}, {"index.maxs", OP_SMAX},
    {"index.maxu", OP_UMAX}, {"index.mins", OP_SMIN}, {"index.minu", OP_UMIN},
    {"index.shl", OP_SHL}, {"index.shrs", OP_ASHR}, {"index.shru", OP_LSHR}, {"index.and", OP_AND},
    {"index.or", OP_OR}, {"index.xor", OP_XOR}, {"index.cmp", OP_ICMP},
    {"index.casts", OP_INDEX_CAST}, {"index.castu", OP_INDEX_CAST_UNSIGNED},
    // clang-format on
};

// Those without effects of their own. A dialect without a list has only such operations, though
// those of linalg have effects on memrefs.
static const struct {
  const char *dialect, *operations;
} pure[] = {
    {"fir.", "undefined zero_bits absent address_of string_lit shape shape_shift shift slice "
             "array_coor emboxchar unboxchar boxchar_len extract_value insert_value no_reassoc "
             "addc subc mulc divc negc cmpc"},
    {"math.", NULL},
    {"index.", NULL},
    {"complex.", NULL},
    {"tensor.", "bitcast cast collapse_shape concat empty expand_shape extract extract_slice "
                "from_elements generate insert insert_slice pad rank reshape splat"},
    {"linalg.", NULL},
    {"gpu.", GPU_IDS " " GPU_SIZES},
    {"vector.", "bitcast broadcast constant_mask create_mask extract extract_strided_slice fma "
                "from_elements insert insert_strided_slice reduction shape_cast shuffle splat step "
                "transpose"},
    {"memref.", "cast collapse_shape expand_shape extract_strided_metadata get_global rank "
                "reinterpret_cast subview transpose view"},
    {"arith.", "scaling_extf scaling_truncf"},
    {"func.", "constant"},
    {"builtin.", "unrealized_conversion_cast"},
};

const CustomForm *mlir_form_named(Str name) {
  return str_is(name, "builtin.unrealized_conversion_cast") ? &mlir_conversion_form
         : str_is(name, "func.constant")                    ? &mlir_address_form
         : str_is(name, "func.call_indirect")               ? &mlir_indirect_call_form
                                                            : NULL;
}

void mlir_index_names(Arena *arena, StrMap *codes) {
  for (OpCode code = OP_CONST; (int)code < OP_CODE_COUNT; code++)
    if (mlir_syntax[code].form)
      *strmap_slot(arena, codes, str_from(op_code_name(code))) = (void *)&mlir_syntax[code];
  for (size_t i = 0; i < countof(other_names); i++)
    *strmap_slot(arena, codes, str_from(other_names[i].name)) =
        (void *)&mlir_syntax[other_names[i].code];
}

bool mlir_is_among(Str word, const char *words) {
  while (words && *words) {
    size_t length = strcspn(words, " ");
    if (str_equal(word, (Str){words, length}))
      return true;
    words += length + (words[length] == ' ');
  }
  return false;
}

bool mlir_is_pure(Str name) {
  for (size_t i = 0; i < countof(pure); i++) {
    size_t skip = strlen(pure[i].dialect);
    if (str_starts_with(name, pure[i].dialect))
      return !pure[i].operations ||
             mlir_is_among((Str){name.at + skip, name.length - skip}, pure[i].operations);
  }
  return false;
}

// Every operation ends in one group that takes the operands that are left.
MixedVec mlir_segments(Arena *arena, const Op *op) {
  int64_t sizes[5] = {1, 1, 1}, rest = op->operand_count;
  uint32_t count = 1;
  for (uint32_t i = 0; i < op->edge_count; i++)
    rest += op->edges[i].arguments.count;
  const MixedVec *mixed = &op->data.mixed;
  if (op->edge_count) {
    sizes[count++] = op->edges[0].arguments.count;
  } else if (op->code == OP_PARALLEL) {
    for (count = 0; count < 3; count++)
      sizes[count] = (rest - op->result_count) / 3;
  } else if (op->code == OP_FORALL) {
    uint32_t loops = mixed->count / 3;
    for (count = 0; count < 3; count++)
      sizes[count] =
          loops ? count_dynamic((MixedVec){.at = mixed->at + (size_t)count * loops, .count = loops})
                : 0;
  } else if (op->code == OP_AFFINE_FOR) {
    sizes[0] = affine_map_inputs(&op->data.affine->map);
    sizes[count++] = affine_map_inputs(&op->data.affine->upper);
  } else if (op->code == OP_AFFINE_LINEARIZE) {
    sizes[0] = rest - count_dynamic(*mixed);
  } else if (op->code == OP_FIR_DO_LOOP) {
    sizes[3] = op->data.reductions;
    count = 4;
  } else if (op->code == OP_FIR_DO_CONCURRENT_LOOP) {
    sizes[3] = mlir_clauses(op)->local_symbols.count;
    sizes[0] = sizes[1] = sizes[2] = (rest - sizes[3] - op->data.reductions) / 3;
    count = 4;
  } else if (op->result_count && op_result(op)->type->shape) {
    mixed = &op_result(op)->type->shape->sizes;
    sizes[0] = count_dynamic(*mixed);
  }
  MixedVec segments = {0};
  for (uint32_t i = 0; i < count; i++) {
    vec_push(arena, &segments, sizes[i]);
    rest -= sizes[i];
  }
  vec_push(arena, &segments, rest);
  return segments;
}
