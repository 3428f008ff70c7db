#include "report/values.h"

#include "base/escape.h"
#include "expr/rewrite.h"

Signedness shown_signedness(const Value *value, Reading reading) {
  bool is_unsigned =
      reading == READING_UNSIGNED || value->width == 1 || value->type->kind == TYPE_POINTER;
  return is_unsigned ? UNSIGNED : SIGNED;
}

bool is_only_itself(Analysis *analysis, const Value *value, Expr e) {
  return expr_is_lifted_symbol(e) && analysis_value_of(analysis, e->args[0]) == value;
}

ValueVec named_values(Subject *subject, const Block *block) {
  ValueVec values = {0};
  vec_each (parameter, &block->parameters) {
    if ((*parameter)->width && (*parameter)->name.length)
      vec_push(subject->arena, &values, *parameter);
  }
  block_each_op (op, block) {
    for (uint32_t i = 0; op->code != OP_CONST && i < op->result_count; i++)
      if (op->results[i]->width && op->results[i]->name.length)
        vec_push(subject->arena, &values, op->results[i]);
  }
  return values;
}

bool varies_unpredictably(Subject *subject, const Loop *loop, Expr e) {
  Analysis *analysis = subject->analysis;
  ExprVec leaves = {0};
  expr_collect_leaves(analysis_pool(analysis), e, &leaves);
  vec_each (leaf, &leaves) {
    if ((*leaf)->kind == EXPR_ITERATION) {
      const Loop *other = analysis_loop_of(analysis, *leaf);
      if (other != loop && loop_encloses(loop, other))
        return true;
    } else if (loop_contains(subject->cfg, loop, value_block(analysis_value_of(analysis, *leaf)))) {
      return true;
    }
  }
  return false;
}

// The last iteration is the one whose number is that of the backedges, and it computes the value
// only if every exit comes after the definition. So the facts at the definition hold of it too.
Expr value_on_exit(Subject *subject, const Loop *loop, const Value *value, Signedness signedness) {
  Analysis *analysis = subject->analysis;
  const Block *block = value_block(value);
  Expr backedges = analysis_answer(analysis, loop)->exact.count;
  vec_each (exit, &loop->exits) {
    if (!cfg_dominates(subject->cfg, block, (*exit)->from))
      return NULL;
  }
  Expr e = analysis_value_at(analysis, value, signedness, block);
  if (!backedges || varies_unpredictably(subject, loop, e))
    return NULL;
  e = expr_replace(analysis_pool(analysis), e, analysis_iteration(analysis, loop), backedges);
  return facts_simplify(analysis_facts_at(analysis, block), e);
}

Interval range_of_value(Subject *subject, const Value *value, Signedness signedness) {
  const Block *block = value_block(value);
  Expr e = analysis_value_at(subject->analysis, value, signedness, block);
  Facts *facts = analysis_facts_at(subject->analysis, block);
  return interval_meet((Interval){facts_lower_bound(facts, e), facts_upper_bound(facts, e)},
                       interval_of_type(subject->arena, value->width, signedness));
}

static void put_range(Text *out, Interval range, Interval whole) {
  if (interval_is_empty(range) || interval_is_point(range) || interval_within(whole, range))
    return;
  text_put(out, ", in [");
  int_print(out, range.low);
  text_put(out, ", ");
  int_print(out, range.high);
  text_char(out, ']');
}

static Str describe(Wording *wording, const Value *value) {
  Subject *subject = wording->subject;
  const Loop *loop = wording->scope;
  Analysis *analysis = subject->analysis;
  LeafName name = value_display_name(subject, value);
  Signedness signedness = shown_signedness(value, name.reading);
  Expr e = analysis_value_at(analysis, value, signedness, value_block(value));
  Text line = {.arena = subject->arena};
  text_visible(&line, name.name);
  // A variable has several values, which the input's names tell apart.
  if (value->def && !str_equal(name.name, (Str){value->name.at + 1, value->name.length - 1}) &&
      !str_equal(name.name, value->name))
    text_format(&line, " (%s)", str_visible(subject->arena, value->name).at);
  if (is_only_itself(analysis, value, e)) {
    text_put(&line, " has no formula");
  } else {
    text_put(&line, " = ");
    wording_recurrence(wording, &line, e);
  }
  if (value->type->kind != TYPE_POINTER)
    put_range(&line, range_of_value(subject, value, signedness),
              interval_of_type(subject->arena, value->width, signedness));
  Expr last = value_on_exit(subject, loop, value, signedness);
  if (last && last != e) {
    text_put(&line, ", on exit ");
    wording_recurrence(wording, &line, last);
  }
  return text_str(&line);
}

void list_values(Subject *subject, const Loop *loop, StrVec *lines) {
  Wording wording = {subject, subject->analysis, .scope = loop, .marks_as_ir = true};
  vec_each (block, &loop->blocks) {
    ValueVec values = named_values(subject, *block);
    vec_each (value, &values) {
      if ((*value)->width > 1)
        vec_push(subject->arena, lines, describe(&wording, *value));
    }
  }
  wording_legend(&wording, lines);
}
