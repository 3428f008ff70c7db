// The public interface to the passes over MLIR, and to its writer.
#include "api/module.h"
#include "canon/affine.h"
#include "canon/canon.h"
#include "ir/mlir/mlir.h"
#include "ir/verify.h"
#include "lower/lower.h"

// The options that change what a pass does. The others that MLIR has only steer its driver, and
// are accepted.
typedef enum { ALWAYS_EXECUTE = 1 << 0, SET_NSW = 1 << 1 } Setting;

typedef struct {
  const char *name;
  Setting setting; // or 0
} Option;

typedef struct {
  const char *name;
  void (*simplify)(Ir *ir, Op *root); // a pass has one of these three
  void (*lower)(Ir *ir, Op *root, Arena *scratch);
  void (*lower_with)(Ir *ir, Op *root, Arena *scratch, FirOptions options);
  Option options[6]; // ends in one without a name
} Pass;

static const Pass passes[] = {
    {"canonicalize", .simplify = canonicalize,
     .options = {{"top-down", 0},
                 {"max-iterations", 0},
                 {"max-num-rewrites", 0},
                 {"region-simplify", 0},
                 {"test-convergence", 0}}},
    {"cse", .simplify = eliminate_common_subexpressions},
    {"affine-simplify-structures", .simplify = simplify_affine_structures},
    {"lower-affine", .lower = lower_affine},
    {"convert-scf-to-cf", .lower = lower_scf, .options = {{"allow-pattern-rollback", 0}}},
    {"cfg-conversion", .lower_with = lower_fir,
     .options = {{"always-execute-loop-body", ALWAYS_EXECUTE}, {"set-nsw", SET_NSW}}},
};

#define BLANKS " \t\r\n"

const char *scev_pass_name(size_t index) {
  return index < countof(passes) ? passes[index].name : NULL;
}

// Takes the text up to one of `stops`.
static Str take_until(const char **at, const char *stops) {
  Str text = {*at, strcspn(*at, stops)};
  *at += text.length;
  return text;
}

static const Pass *find_pass(scev_module *module, Str name) {
  Text known = {.arena = &module->arena};
  for (const Pass *pass = passes; pass < passes + countof(passes); pass++) {
    if (str_is(name, pass->name))
      return pass;
    text_format(&known, "%s%s", pass == passes ? "" : ", ", pass->name);
  }
  context_refuse(module->context, "unknown pass '%.*s'; there are %s", STR_ARG(name),
                 text_str(&known).at);
}

static bool read_boolean(scev_context *context, Str name, Str value) {
  bool is_true = str_is(value, "true") || str_is(value, "1");
  if (!is_true && !str_is(value, "false") && !str_is(value, "0"))
    context_refuse(context, "'%.*s' must be true or false, not '%.*s'", STR_ARG(name),
                   STR_ARG(value));
  return is_true;
}

// `name=value name`, up to the closing brace.
static unsigned read_options(scev_context *context, const Pass *pass, const char **at,
                             unsigned settings) {
  while (*(*at += strspn(*at, BLANKS ",")) && **at != '}') {
    Str name = take_until(at, "=,}" BLANKS), value = STR("true");
    if (**at == '=') {
      ++*at;
      value = take_until(at, ",}" BLANKS);
    }
    const Option *option = pass->options;
    while (option->name && !str_is(name, option->name))
      option++;
    if (!option->name)
      context_refuse(context, "the pass '%s' has no option '%.*s'", pass->name, STR_ARG(name));
    if (option->setting)
      settings = read_boolean(context, name, value) ? settings | option->setting
                                                    : settings & ~option->setting;
  }
  if (*(*at)++ != '}')
    context_refuse(context, "the options of '%s' need a closing brace", pass->name);
  return settings;
}

static void require_mlir(const scev_module *module) {
  if (!module->unit.root)
    context_refuse(module->context, module->unit.llvm ? "this needs MLIR, but the module is LLVM IR"
                                                      : "a pass has failed on this module");
}

typedef struct Step {
  const Pass *pass;
  unsigned settings;
  StrVec anchors; // it runs on the operations with the last name, within those with the others
} Step;

static void apply_pass(scev_module *module, Step step, Ir *ir, Op *root) {
  if (step.pass->simplify)
    step.pass->simplify(ir, root);
  else if (step.pass->lower)
    step.pass->lower(ir, root, &module->scratch);
  else
    step.pass->lower_with(ir, root, &module->scratch,
                          (FirOptions){.always_execute_loop_body = step.settings & ALWAYS_EXECUTE,
                                       .without_nsw = !(step.settings & SET_NSW)});
}

static void take_step(scev_module *module, Step step, Ir *ir, Op *root) {
  if (!step.anchors.count) {
    apply_pass(module, step, ir, root);
    return;
  }
  ir_track_uses(ir, root);
  Step inner = step;
  inner.anchors.at++, inner.anchors.count--;
  for (Op *op = op_walk_next(root, root); op;) {
    bool matches = op->region_count && str_equal(mlir_op_name(op), step.anchors.at[0]);
    if (matches)
      take_step(module, inner, ir, op);
    op = matches ? op_walk_past(op, root) : op_walk_next(op, root);
  }
}

static void take_all_steps(void *context, Ir *ir, Op *root) {
  scev_module *module = context;
  vec_each (step, &module->steps)
    take_step(module, *step, ir, root);
}

static void run_pass(scev_module *module, Step step) {
  Op *root = module->unit.root;
  module->unit.root = NULL; // for as long as it may be half rewritten
  module->unit.definitions = (DefinitionVec){0};
  module->context->broken_links += module->is_linked;
  module->is_linked = false;
  module->definitions_by_name = (StrMap){0};
  take_step(module, step, module->unit.ir, root);
  vec_push(&module->arena, &module->steps, step);
  module->unit.root = root;
}

static void check_anchor(scev_context *context, Str name) {
  bool is_valid = memchr(name.at, '.', name.length);
  for (OpCode code = OP_CONST; (int)code < OP_CODE_COUNT; code++)
    if (op_code_name(code) && str_is(name, op_code_name(code)))
      is_valid = op_code_traits[code] & TRAIT_ISOLATED;
  if (!is_valid)
    context_refuse(context, "'%.*s' cannot anchor a pass", STR_ARG(name));
}

// `builtin.module(gpu.module(`, of which it counts the brackets in `*depth`. Every pass works on
// each function, so the anchors that lead to all of those are left out.
static StrVec read_anchors(scev_module *module, const char **at, size_t *depth) {
  StrVec anchors = {0};
  for (const char *next = *at;; *at = next += 1 + strspn(next + 1, BLANKS), ++*depth) {
    Str name = take_until(&next, "(){" BLANKS);
    if (*(next += strspn(next, BLANKS)) != '(')
      return anchors;
    if (str_is(name, "any") ||
        (!anchors.count && (str_is(name, "builtin.module") || str_is(name, "func.func"))))
      continue;
    check_anchor(module->context, name);
    vec_push(&module->arena, &anchors, str_copy(&module->arena, name));
  }
}

bool scev_module_run_pass(scev_module *module, const char *pass) {
  if (!module || !pass)
    return false;
  MODULE_GUARD(module, false);
  require_mlir(module);
  const char *at = pass + strspn(pass, BLANKS);
  size_t depth = 0;
  StrVec anchors = read_anchors(module, &at, &depth);
  const Pass *found = find_pass(module, take_until(&at, "{)" BLANKS));
  at += strspn(at, BLANKS);
  unsigned settings = SET_NSW;
  if (*at == '{') {
    at++;
    settings = read_options(module->context, found, &at, settings);
  }
  for (; depth; depth--, at++)
    if (*(at += strspn(at, BLANKS)) != ')')
      context_refuse(module->context, "expected ')' after '%s'", found->name);
  if (at[strspn(at, BLANKS)])
    context_refuse(module->context, "expected one pass, but '%s' follows '%s'", at, found->name);
  run_pass(module, (Step){found, settings, anchors});
  return true;
}

bool scev_module_verify(scev_module *module) {
  if (!module)
    return false;
  MODULE_GUARD(module, false);
  require_mlir(module);
  static const Pass verification = {"verify", .simplify = ir_verify};
  ir_verify(module->unit.ir, module->unit.root);
  vec_push(&module->arena, &module->steps, (Step){.pass = &verification});
  return true;
}

const char *scev_module_write(scev_module *module, unsigned flags) {
  if (!module)
    return NULL;
  MODULE_GUARD(module, NULL);
  require_mlir(module);
  Text text = {.arena = &module->arena};
  mlir_write_lazily(&text, module->unit.ir, module->unit.root,
                    flags & SCEV_WRITE_GENERIC ? MLIR_GENERIC : MLIR_CUSTOM,
                    &(MlirStream){&module->function_arena, module, take_all_steps});
  return text_str(&text).at;
}
